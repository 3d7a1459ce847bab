// Bundles the extension and the panel into dist/.
import { rmSync } from 'node:fs';
import { build } from 'esbuild';

const shared = { bundle: true, minify: true, logLevel: 'warning', legalComments: 'none' };
const node = {
  ...shared,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  mainFields: ['module', 'main'],
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
};

/** Heavy libraries get a bundle each, which is not even read until the code that needs it first runs. */
const HEAVY = { anthropic: '@anthropic-ai/sdk', mcp: '@modelcontextprotocol/client' };

const heavyFromOwnBundles = {
  name: 'heavy-from-own-bundles',
  setup(bundler) {
    for (const [bundle, library] of Object.entries(HEAVY)) {
      bundler.onResolve({ filter: new RegExp(`^${library}$`) }, () => ({ path: `./${bundle}.cjs`, external: true }));
    }
  },
};

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  build({
    ...node,
    entryPoints: { extension: 'src/extension.ts' },
    external: ['vscode'],
    plugins: [heavyFromOwnBundles],
  }),
  build({ ...node, entryPoints: HEAVY }),
  build({
    ...shared,
    entryPoints: ['src/webview/main.tsx'],
    outdir: 'dist/webview',
    target: 'chrome130',
    loader: { '.ttf': 'dataurl' },
  }),
]);
