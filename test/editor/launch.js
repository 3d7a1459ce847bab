// Runs test/editor/*.test.js inside a real extension host. Arguments pick files: `npm run test:editor -- core`.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { serveToBrowser } from '../support/editor/code-server.js';
import { commandLine } from '../support/editor/desktop.js';
import { findEditor } from '../support/editor/install.js';
import { Profile, REPOSITORY } from '../support/editor/profile.js';
import { FakeApi } from '../support/fake-api/index.js';
import { cleanEnvironment, scratchFolder, until } from '../support/scratch.js';

const TIMEOUT_MS = 900_000;
const FOLDER = join(REPOSITORY, 'test', 'editor');
const BUNDLE = join(REPOSITORY, '.cache', 'editor-suite.cjs');

/** Test code finds its fixtures from where its source lies, not from where the bundle does. */
const keepModuleUrls = {
  name: 'keep-module-urls',
  setup(bundler) {
    bundler.onLoad({ filter: /[/\\]test[/\\](editor|support)[/\\].*\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replaceAll('import.meta.url', JSON.stringify(pathToFileURL(path))),
    }));
  },
};

function bundleSuite(picked) {
  const files = readdirSync(FOLDER).filter(
    (name) => name.endsWith('.test.js') && (picked.length === 0 || picked.some((word) => name.includes(word))),
  );
  const loaders = files.map((name) => `() => import(${JSON.stringify(`./${name}`)})`);
  return build({
    stdin: {
      contents: `import { runSuite } from './suite.js'; export const run = () => runSuite([${loaders.join()}]);`,
      resolveDir: FOLDER,
    },
    bundle: true,
    platform: 'node',
    format: 'cjs',
    mainFields: ['module', 'main'],
    external: ['vscode', 'mocha'],
    // In desktop VS Code it is Electron, which will not run a server.
    define: { 'process.execPath': JSON.stringify(process.execPath) },
    plugins: [keepModuleUrls],
    outfile: BUNDLE,
  });
}

function runOnDesktop(launch) {
  const { args, env } = commandLine(launch);
  // The launcher hands on this process's environment, and the editor must get nothing of the developer's.
  for (const name of Object.keys(process.env)) delete process.env[name];
  return runTests({
    vscodeExecutablePath: launch.executable,
    extensionDevelopmentPath: REPOSITORY,
    extensionTestsPath: BUNDLE,
    extensionTestsEnv: env,
    launchArgs: args,
  });
}

async function runOnCodeServer(launch) {
  const { page, url, close } = await serveToBrowser(launch);
  const remote = (path) => `vscode-remote://${url.host}${pathToFileURL(path).pathname}`;
  const payload = { extensionDevelopmentPath: remote(REPOSITORY), extensionTestsPath: remote(BUNDLE) };
  url.searchParams.set('payload', JSON.stringify(Object.entries(payload)));
  let exit;
  try {
    await page.exposeFunction('codeAutomationExit', (code) => (exit = { code }));
    await page.goto(url.href, { waitUntil: 'commit' });
    return (await until(() => exit, TIMEOUT_MS)).code;
  } finally {
    await close();
  }
}

await bundleSuite(process.argv.slice(2));
const { executable, isDesktop } = await findEditor();
const report = join(scratchFolder(), 'report.txt');
writeFileSync(report, '');
const launch = {
  executable,
  profile: new Profile(scratchFolder(), { isDesktop }),
  workspace: scratchFolder(),
  trust: true,
  env: { ...cleanEnvironment(), TMPDIR: scratchFolder(), ANTHROPIC_API_KEY: new FakeApi().key, TEST_REPORT: report },
};
try {
  process.exitCode = await (isDesktop ? runOnDesktop(launch) : runOnCodeServer(launch));
} finally {
  console.log(readFileSync(report, 'utf8') || 'The editor did not load the suite.');
}
