import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const skillText = (name, description = `Does ${name}.`, body = `Body of ${name}.`, more = '') =>
  `---\nname: ${name}\ndescription: ${description}\n${more}---\n\n${body}\n`;

/** Writes `files`, given by their paths under `folder`. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}
