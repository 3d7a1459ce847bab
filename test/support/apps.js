import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratchFolder } from './scratch.js';
import { fixtureServer } from './servers.js';

export function publishedApp(name) {
  const program = new URL(`../../node_modules/@modelcontextprotocol/server-${name}/dist/index.js`, import.meta.url);
  return { command: process.execPath, args: [fileURLToPath(program), '--stdio'] };
}

/** The fixture with an app: its entry, and which of its tools have run. `csp` is what `show_online` declares. */
export function appServer(csp = {}) {
  const record = join(scratchFolder(), 'runs');
  writeFileSync(record, '');
  return {
    entry: fixtureServer('app', record, JSON.stringify(csp)),
    runs: () => readFileSync(record, 'utf8').split('\n').filter(Boolean),
  };
}
