// Entries for the real MCP servers that tests use.
import { fileURLToPath } from 'node:url';

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const published = (name, ...args) => ({
  command: process.execPath,
  args: [inRepository(`node_modules/@modelcontextprotocol/${name}/dist/index.js`), ...args],
});

export const everythingServer = (transport = 'stdio') => published('server-everything', transport);
export const filesystemServer = (folder) => published('server-filesystem', folder);
export const memoryServer = (file) => ({ ...published('server-memory'), env: { MEMORY_FILE_PATH: file } });

/** A server of our own from `test/support/fixtures`. */
export const fixtureServer = (name, ...args) => ({
  command: process.execPath,
  args: [inRepository(`test/support/fixtures/${name}.js`), ...args],
});
