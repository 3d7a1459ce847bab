import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { realPath } from '../../permissions/paths';
import type { Documents } from '../../tools/builtin/files/documents';

export const documents: Documents = {
  unsavedText: (path) => unsavedDocument(path)?.getText(),

  async editUnsaved(path, expected, { start, end, text }) {
    const document = unsavedDocument(path);
    if (document?.getText() !== expected) return false;
    const edit = new vscode.WorkspaceEdit();
    edit.replace(document.uri, new vscode.Range(document.positionAt(start), document.positionAt(end)), text);
    return vscode.workspace.applyEdit(edit);
  },

  async decode(path, bytes) {
    const [document] = openDocuments(path);
    return document
      ? vscode.workspace.decode(bytes, { encoding: document.encoding })
      : vscode.workspace.decode(bytes, { uri: vscode.Uri.file(path) });
  },

  async encode(path, text) {
    const uri = vscode.Uri.file(path);
    // Only a document says which encoding the editor detected.
    const document = openDocuments(path)[0] ?? (existsSync(path) && (await vscode.workspace.openTextDocument(uri)));
    return document
      ? vscode.workspace.encode(text, { encoding: document.encoding })
      : vscode.workspace.encode(text, { uri });
  },
};

function unsavedDocument(path: string): vscode.TextDocument | undefined {
  return openDocuments(path, ({ isDirty }) => isDirty)[0];
}

/** A file can be open under any link to it. */
function openDocuments(path: string, isWanted = (_: vscode.TextDocument) => true): vscode.TextDocument[] {
  const real = realPath(path);
  return vscode.workspace.textDocuments.filter(
    (document) => document.uri.scheme === 'file' && isWanted(document) && realPath(document.uri.fsPath) === real,
  );
}
