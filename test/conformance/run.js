// Runs the official conformance suite's required client scenarios, for both eras of the protocol.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { findEditor } from '../support/editor/install.js';
import { cleanEnvironment, scratchFolder } from '../support/scratch.js';

/** How many scenarios each revision requires. */
const REQUIRED = { '2026-07-28': 32, '2025-11-25': 18 };
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const suite = here('../../node_modules/@modelcontextprotocol/conformance/dist/index.js');

/** The suite needs Node 22. Where the tests run on an older one, the editor brings it. */
async function newerNode() {
  if (parseInt(process.versions.node) >= 22) return process.execPath;
  const { executable, isDesktop } = await findEditor();
  if (isDesktop) return executable;
  const node = ['node', '../lib/node'].map((path) => join(dirname(executable), path)).find(existsSync);
  if (!node) throw new Error('The conformance suite needs Node 22 or later.');
  return node;
}

// The suite starts dozens of clients at once, and a bundle starts far sooner than TypeScript source.
const folder = scratchFolder();
await build({
  entryPoints: [here('client.js')],
  outfile: join(folder, 'client.mjs'),
  bundle: true,
  platform: 'node',
  format: 'esm',
  mainFields: ['module', 'main'],
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
});

const node = await newerNode();
const env = { ...cleanEnvironment(), ELECTRON_RUN_AS_NODE: '1' };
for (const [revision, required] of Object.entries(REQUIRED)) {
  const options = ['--command', 'node client.mjs', '--requirements', revision, '--timeout', '120000'];
  const args = ['--require', here('../support/loopback.cjs'), suite, 'client', ...options];
  const { status, stdout, stderr } = spawnSync(node, args, { cwd: folder, env, encoding: 'utf8' });
  const [all, unscored = ''] = stdout.split('Not scored');
  const passed = all.match(/(?<=^✓ )\S+(?=: [1-9]\d* passed, 0 failed$)/gm) ?? [];
  const scored = passed.filter((scenario) => !unscored.includes(` ${scenario} `));
  if (status !== 0 || scored.length !== required) {
    console.error(stderr, stdout);
    process.exitCode = 1;
  }
  console.log(`${revision}: ${scored.length} of ${required} required scenarios pass.`);
  for (const line of unscored.match(/^ +[✓✗].*/gm) ?? []) console.log(`${line}, not required`);
}
