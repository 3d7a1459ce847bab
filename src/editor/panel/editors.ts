import { isAbsolute } from 'node:path';
import * as vscode from 'vscode';

/** Opens a file that a reply names. The name comes from the model, so only the workspace is looked in. */
export async function openFile(path: string, line = 1): Promise<void> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  const candidates = isAbsolute(path)
    ? [vscode.Uri.file(path)]
    : folders.map(({ uri }) => vscode.Uri.joinPath(uri, path));
  const uri = (await firstPresent(candidates)) ?? (await onlyOneEndingIn(path));
  if (!uri) throw new Error(`There is no ${path} in this workspace.`);
  const at = new vscode.Position(Math.max(0, line - 1), 0);
  await vscode.commands.executeCommand('vscode.open', uri, { selection: new vscode.Range(at, at) });
}

async function firstPresent(candidates: vscode.Uri[]): Promise<vscode.Uri | undefined> {
  for (const uri of candidates.filter((candidate) => vscode.workspace.getWorkspaceFolder(candidate))) {
    if (await vscode.workspace.fs.stat(uri).then(Boolean, () => false)) return uri;
  }
  return undefined;
}

/** Replies often name a file without its folders. */
async function onlyOneEndingIn(path: string): Promise<vscode.Uri | undefined> {
  if (!/^\w[\w./-]*$/.test(path) || path.includes('..')) return undefined;
  const found = await vscode.workspace.findFiles(`**/${path}`, '**/node_modules/**', 2);
  if (found.length > 1) throw new Error(`Several files are named ${path}.`);
  return found[0];
}

export async function insertAtCursor(text: string): Promise<void> {
  const editor =
    vscode.window.activeTextEditor ?? vscode.window.visibleTextEditors.find(({ viewColumn }) => viewColumn);
  if (!editor) throw new Error('Open a file to insert the code into.');
  if (!(await editor.edit((edit) => edit.replace(editor.selection, text))))
    throw new Error('That file cannot be edited.');
}
