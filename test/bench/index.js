// npm run bench -- <data folder> [figure file...]
// Each file in figures/ exports `async ({ data }) => [{ figure, value, target }]`. See docs/performance.md.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const known = readdirSync(new URL('figures', import.meta.url)).map((file) => basename(file, '.js'));
const [folder, ...chosen] = process.argv.slice(2);
if (!folder || !existsSync(join(folder, 'dev-servers')) || chosen.some((name) => !known.includes(name))) {
  console.error(`Usage: npm run bench -- <data folder> [${known.join(' | ')}]...`);
  console.error('docs/performance.md says what the data folder holds.');
  process.exit(2);
}

/** Each file gets a process of its own, so that none is timed with another's warm code or garbage. */
function measure(name) {
  const runner = fileURLToPath(new URL('rows.js', import.meta.url));
  try {
    execFileSync(process.execPath, [...process.execArgv, runner, name, resolve(folder)], { stdio: 'inherit' });
  } catch {
    console.log(`| ${name} | failed | |`);
    process.exitCode = 1;
  }
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}\n`);
console.log('| figure | measured | target |\n|---|---|---|');
for (const name of chosen.length > 0 ? chosen : known) measure(name);
