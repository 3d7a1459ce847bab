import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';

/** Loads one of our pages. Its policy allows our own script, styles and font, and no request to anywhere else. */
export function loadPage(webview: vscode.Webview, extension: vscode.Uri, page: 'main' | 'inspector' = 'main'): void {
  const root = vscode.Uri.joinPath(extension, 'dist', 'webview');
  const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(root, name)).toString();
  const nonce = randomUUID();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource}`,
    `font-src ${webview.cspSource}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ];
  webview.options = { enableScripts: true, localResourceRoots: [root] };
  webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>Patchbay</title>
    <link rel="stylesheet" href="${asset(`${page}.css`)}" />
  </head>
  <body><script nonce="${nonce}" src="${asset(`${page}.js`)}"></script></body>
</html>`;
}
