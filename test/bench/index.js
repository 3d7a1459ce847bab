// npm run bench -- <data folder> [figure...]
// Each file in figures/ exports `async ({ data }) => [{ figure, value, target }]`. See docs/performance.md.
import { existsSync, readdirSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { basename, join, resolve } from 'node:path';

const known = readdirSync(new URL('figures', import.meta.url)).map((file) => basename(file, '.js'));
const [folder, ...chosen] = process.argv.slice(2);
if (!folder || !existsSync(join(folder, 'dev-servers')) || chosen.some((name) => !known.includes(name))) {
  console.error(`Usage: npm run bench -- <data folder> [${known.join(' | ')}]...`);
  console.error('docs/performance.md says what the data folder holds.');
  process.exit(2);
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}\n`);
console.log('| figure | measured | target |\n|---|---|---|');
for (const name of chosen.length > 0 ? chosen : known) {
  const { default: measure } = await import(`./figures/${name}.js`);
  for (const { figure, value, target = '' } of await measure({ data: resolve(folder) })) {
    console.log(`| ${figure} | ${value} | ${target} |`);
  }
}
