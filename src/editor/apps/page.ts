import { readFileSync } from 'node:fs';
import type * as vscode from 'vscode';
import { contentPolicy, type Network } from '../../apps/network';

/** The page around an app. Its script and styles are inline, so the policy that the app inherits names no address of ours. */
export function tabPage(context: vscode.ExtensionContext, network: Network): string {
  const asset = (name: string) => readFileSync(context.asAbsolutePath(`dist/webview/${name}`), 'utf8');
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="${contentPolicy(network)}" />
    <title>App</title>
    <style>${asset('app.css')}</style>
  </head>
  <body><script>${asset('app.js')}</script></body>
</html>`;
}

export const OPENING_PAGE = `<!doctype html>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'" />
<p role="status">Opening the app…</p>`;
