import * as vscode from 'vscode';
import { readText } from '../../config/read-text';
import { SETTINGS } from '../../mcp/config/files';
import { findingsIn } from '../../mcp/config/findings';
import { folderSettings, isUserSettings, projectFiles, rangeOf, type Place } from '../places';
import { openFolders } from '../workspace';

/** Marks what is wrong in the workspace's config files, and in the user's settings while they are open. */
export class Diagnostics {
  readonly #collection = vscode.languages.createDiagnosticCollection('patchbay');
  readonly #listeners = [
    vscode.workspace.onDidOpenTextDocument((document) => this.#touched(document)),
    vscode.workspace.onDidCloseTextDocument((document) => this.#touched(document)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => this.#touched(document)),
  ];

  update(): void {
    const documents = vscode.workspace.textDocuments.filter(({ isClosed }) => !isClosed);
    const user = documents.filter(({ uri }) => isUserSettings(uri)).map(({ uri }) => ({ uri, layout: SETTINGS }));
    this.#collection.clear();
    for (const { uri, layout } of [...workspacePlaces(), ...user]) {
      const text = documents.find((document) => document.uri.toString() === uri.toString())?.getText();
      this.#collection.set(
        uri,
        diagnose(() => text ?? readText(uri.fsPath) ?? '', layout),
      );
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.#collection, ...this.#listeners).dispose();
  }

  #touched({ uri }: vscode.TextDocument): void {
    if (/(mcp\.json|settings\.json|\.code-workspace)$/.test(uri.path)) this.update();
  }
}

function workspacePlaces() {
  const { workspaceFile } = vscode.workspace;
  const places = openFolders().flatMap((folder) => [...projectFiles(folder), folderSettings(folder)]);
  if (workspaceFile?.scheme === 'file')
    places.push({ scope: 'workspace', file: workspaceFile.fsPath, layout: SETTINGS });
  return places.map(({ file, layout }) => ({ uri: vscode.Uri.file(file), layout }));
}

function diagnose(read: () => string, layout: Place['layout']): vscode.Diagnostic[] {
  let text: string;
  try {
    text = read();
  } catch {
    // A file that cannot be read has no line to mark. `Sources` reports it.
    return [];
  }
  return findingsIn(text, layout).map(({ span, message, severity }) => {
    const level = severity === 'error' ? vscode.DiagnosticSeverity.Error : vscode.DiagnosticSeverity.Warning;
    return Object.assign(new vscode.Diagnostic(rangeOf(text, span), message, level), { source: 'Patchbay' });
  });
}
