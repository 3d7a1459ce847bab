// Entries for the real MCP servers that tests use.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { findChromium } from './editor/install.js';
import { cleanEnvironment, scratchFolder } from './scratch.js';

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const published = (name, ...args) => ({
  command: process.execPath,
  args: [inRepository(`node_modules/@modelcontextprotocol/${name}/dist/index.js`), ...args],
});

export const everythingServer = (transport = 'stdio') => published('server-everything', transport);
export const filesystemServer = (folder) => published('server-filesystem', folder);
export const memoryServer = (file) => ({ ...published('server-memory'), env: { MEMORY_FILE_PATH: file } });

/** Playwright's own server, on a real browser. */
export function browserServer() {
  const options = ['--headless', '--isolated', '--no-sandbox', '--executable-path', findChromium()];
  const args = [inRepository('node_modules/playwright-core/cli.js'), 'mcp', ...options];
  return { command: process.execPath, args: [...args, '--output-dir', scratchFolder()] };
}

/** A server of our own from `test/support/fixtures`. */
export const fixtureServer = (name, ...args) => ({
  command: process.execPath,
  args: [inRepository(`test/support/fixtures/${name}.js`), ...args],
});

/** Call it inside `describe`. It runs a Node server on a loopback port for those tests, and gives the entry to reach it. */
export function useListening({ args: [program, ...args] }, path = '/mcp') {
  const entry = {};
  let child;
  before(async () => {
    const execArgv = ['--require', inRepository('test/support/loopback.cjs')];
    child = fork(program, args, { execArgv, env: { ...cleanEnvironment(), PORT: '0' }, stdio: 'ignore' });
    const [{ address, port }] = await once(child, 'message');
    entry.url = `http://${address}:${port}${path}`;
  });
  after(() => child.kill('SIGKILL'));
  return entry;
}
