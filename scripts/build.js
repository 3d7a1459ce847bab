// Bundles the extension into dist/, with the licences of the libraries that end up in it.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildExtension, buildLibraries, buildPanel, buildWorkers } from './bundles.js';

function notice(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

rmSync('dist', { recursive: true, force: true });
const results = await Promise.all(
  [buildExtension, buildLibraries, buildWorkers, buildPanel].map((bundle) => bundle('dist')),
);
const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const libraries = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', [...libraries].map(notice).join(`\n\n${'='.repeat(80)}\n\n`));
