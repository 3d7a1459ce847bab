import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../scratch.js';

/** Wraps a Node server's entry. `starts()` lists the `pid` and `env` of each process that was started from it. */
export function watched(server) {
  const log = join(scratchFolder(), 'starts.jsonl');
  const record = `import { appendFileSync } from 'node:fs';
    appendFileSync(${JSON.stringify(log)}, JSON.stringify({ pid: process.pid, env: process.env }) + '\\n');`;
  const lines = () => (existsSync(log) ? readFileSync(log, 'utf8').split('\n').slice(0, -1) : []);
  return {
    entry: { ...server, args: [`--import=data:text/javascript,${encodeURIComponent(record)}`, ...server.args] },
    starts: () => lines().map((line) => JSON.parse(line)),
  };
}
