import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { JsonError, positionAt, spansIn, type Path, type Span } from '../config/jsonc';
import type { ServerEntry } from '../mcp/config';
import { PROJECT_FILES, serversInFile, SETTINGS, type Layout } from '../mcp/config/files';

/** A file that holds servers. */
export interface Place extends Pick<ServerEntry, 'scope' | 'file'> {
  layout: Layout;
}

const OPENING_MS = 10_000;
const SETTINGS_FILES = {
  local: { command: 'workbench.action.openSettingsJson', path: /\/(User|profiles\/[^/]+)\/settings\.json$/ },
  remote: { command: 'workbench.action.openRemoteSettingsFile', path: /\/Machine\/settings\.json$/ },
};

export const USER_SETTINGS: Place = { scope: 'user', layout: SETTINGS };

export function projectFiles(folder: string): (Place & { file: string })[] {
  return Object.entries(PROJECT_FILES).map(([name, layout]) => ({
    scope: 'workspace',
    file: join(folder, name),
    layout,
  }));
}

export function folderSettings(folder: string): Place & { file: string } {
  return { scope: 'workspace', file: join(folder, '.vscode', 'settings.json'), layout: SETTINGS };
}

export function labelOf({ file }: Pick<Place, 'file'>): string {
  return file ? vscode.workspace.asRelativePath(file) : 'User settings';
}

export function rangeOf(text: string, { offset, length }: Span): vscode.Range {
  const [start, end] = [positionAt(text, offset), positionAt(text, offset + length)];
  return new vscode.Range(start.line, start.column, end.line, end.column);
}

/** Shows a place in an editor, creating its file if need be. */
export async function open({ file }: Pick<Place, 'file'>): Promise<vscode.TextEditor> {
  if (!file) return openSettings(SETTINGS_FILES.local);
  if (!existsSync(file)) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, '', { flag: 'wx' });
  }
  return vscode.window.showTextDocument(vscode.Uri.file(file));
}

/** Shows the file that holds an entry, with the cursor on its name. */
export async function reveal(entry: ServerEntry): Promise<{ editor: vscode.TextEditor; path: Path | undefined }> {
  let editor = await open(entry);
  let path = pathOf(entry, editor.document.getText());
  if (!path && !entry.file && vscode.env.remoteName) {
    editor = await openSettings(SETTINGS_FILES.remote);
    path = pathOf(entry, editor.document.getText());
  }
  if (path) select(editor, path);
  return { editor, path };
}

export function select(editor: vscode.TextEditor, path: Path): void {
  const text = editor.document.getText();
  const range = rangeOf(text, spansIn(text)(path));
  editor.selection = new vscode.Selection(range.start, range.start);
  editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

/** Changes a document and saves it. The editor keeps its encoding, and Undo takes the change back. */
export async function rewrite({ document }: vscode.TextEditor, change: (text: string) => string): Promise<void> {
  const name = vscode.workspace.asRelativePath(document.uri);
  if (document.isDirty) throw new Error(`${name} has changes that are not saved. Save or revert them, and try again.`);
  const text = document.getText();
  const edit = new vscode.WorkspaceEdit();
  try {
    edit.replace(document.uri, rangeOf(text, { offset: 0, length: text.length }), change(text));
  } catch (error) {
    throw new Error(`${name} was left as it is.`, { cause: error });
  }
  const isEdited = await vscode.workspace.applyEdit(edit);
  if (!isEdited || (document.isDirty && !(await document.save()))) throw new Error(`${name} could not be saved.`);
}

function pathOf({ name, file, folder }: ServerEntry, text: string): Path | undefined {
  const layout = projectFiles(folder).find((place) => place.file === file)?.layout ?? SETTINGS;
  try {
    return serversInFile(text, layout).findLast((listed) => listed.name === name)?.path;
  } catch (error) {
    if (error instanceof JsonError) return undefined;
    throw error;
  }
}

/** The user's settings have no path that an extension could know: in a remote window they are on another machine. */
async function openSettings({ command, path }: (typeof SETTINGS_FILES)['local']): Promise<vscode.TextEditor> {
  await vscode.commands.executeCommand(command);
  const shown = () => vscode.window.visibleTextEditors.find(({ document }) => path.test(document.uri.path));
  // The command is done before extensions hear of its editor.
  for (const deadline = Date.now() + OPENING_MS; !shown() && Date.now() < deadline;) await sleep(50);
  const uri = shown()?.document.uri;
  if (!uri) throw new Error('Your settings.json did not open. Open it yourself, and try again.');
  // It may have opened in a modal editor, which would cover the Servers view and notifications.
  return vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.One });
}

export function isUserSettings(uri: vscode.Uri): boolean {
  return Object.values(SETTINGS_FILES).some(({ path }) => path.test(uri.path));
}
