// How each part is bundled. The tests build the workers from here too.
import { copyFileSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';

const shared = { bundle: true, minify: true, logLevel: 'warning', legalComments: 'none', metafile: true };
const node = {
  ...shared,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  mainFields: ['module', 'main'],
  outExtension: { '.js': '.cjs' },
};

/** Heavy libraries get a bundle each, which is not even read until the code that needs it first runs. */
const HEAVY = {
  anthropic: '@anthropic-ai/sdk',
  mcp: '@modelcontextprotocol/client',
  yaml: 'yaml',
  unbash: 'unbash',
  chokidar: 'chokidar',
  apps: '@modelcontextprotocol/ext-apps/app-bridge',
};

const WEB_ASSEMBLY = [
  '@jitl/quickjs-wasmfile-release-sync/dist/emscripten-module.wasm',
  '@silvia-odwyer/photon-node/photon_rs_bg.wasm',
];

const heavyFromOwnBundles = {
  name: 'heavy-from-own-bundles',
  setup(bundler) {
    for (const [bundle, library] of Object.entries(HEAVY)) {
      bundler.onResolve({ filter: new RegExp(`^${library}$`) }, () => ({ path: `./${bundle}.cjs`, external: true }));
    }
  },
};

/** For each `import * as vscode`, esbuild would copy the editor's several hundred exports as the extension loads. */
const editorAsItIs = {
  name: 'editor-as-it-is',
  setup(bundler) {
    bundler.onLoad({ filter: /[/\\]src[/\\](editor[/\\].*|extension)\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(
        "import * as vscode from 'vscode'",
        "const vscode = require('vscode')",
      ),
      loader: 'ts',
    }));
  },
};

export function buildExtension(outdir) {
  const entryPoints = { loader: 'src/editor/loader.ts', extension: 'src/extension.ts' };
  return build({
    ...node,
    outdir,
    entryPoints,
    external: ['vscode'],
    plugins: [heavyFromOwnBundles, editorAsItIs],
    supported: { 'dynamic-import': false },
  });
}

export const buildLibraries = (outdir) => build({ ...node, outdir, entryPoints: HEAVY });

export async function buildWorkers(outdir) {
  const result = await build({
    ...node,
    outdir,
    entryPoints: ['src/tools/workers/*-worker.ts'],
    // QuickJS comes as an ES module, and looks for its WebAssembly beside itself.
    define: { 'import.meta.url': 'ownUrl' },
    banner: { js: "const ownUrl = require('node:url').pathToFileURL(__filename).href;" },
  });
  for (const file of WEB_ASSEMBLY) copyFileSync(join('node_modules', file), join(outdir, basename(file)));
  return result;
}

export function buildPanel(outdir) {
  return build({
    ...shared,
    entryPoints: {
      main: 'src/webview/main.tsx',
      inspector: 'src/webview/inspector/main.tsx',
      app: 'src/webview/apps/main.tsx',
    },
    outdir: join(outdir, 'webview'),
    target: 'chrome130',
    loader: { '.ttf': 'file' },
  });
}
