import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './scratch.js';
import { fixtureServer } from './servers.js';

/** The entry of a real server that lists `tools` and echoes calls. Writing to `file` changes its next listing. */
export function listedServer(tools, file = join(scratchFolder(), 'tools.json')) {
  writeFileSync(file, JSON.stringify(tools));
  return fixtureServer('listed', file);
}
