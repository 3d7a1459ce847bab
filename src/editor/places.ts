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
const SETTLE_MS = 100;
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
export async function rewrite(editor: vscode.TextEditor, change: (text: string) => string): Promise<void> {
  const { document } = editor;
  const changed = tryChange(document, change);
  const whole = new vscode.Range(0, 0, document.lineCount, 0);
  const isEdited = await editor.edit((edit) => edit.replace(whole, changed));
  // Through its editor, since in code-server the address of the user's settings leads to a second copy of them.
  if (vscode.window.activeTextEditor === editor)
    await vscode.commands.executeCommand('workbench.action.files.saveWithoutFormatting');
  else await document.save();
  if (!isEdited || document.isDirty) throw new Error(`${nameOf(document)} could not be saved.`);
}

/** The document's text as it would be. Throws if it cannot take the change. */
export function tryChange(document: vscode.TextDocument, change: (text: string) => string): string {
  const name = nameOf(document);
  if (document.isDirty) throw new Error(`${name} has changes that are not saved. Save or revert them, and try again.`);
  try {
    return change(document.getText());
  } catch (error) {
    throw new Error(`${name} was left as it is.`, { cause: error });
  }
}

const nameOf = ({ uri }: vscode.TextDocument) => vscode.workspace.asRelativePath(uri);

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
  // A modal editor would cover the Servers view and notifications. Earlier releases have none.
  await vscode.commands.executeCommand('workbench.action.moveModalEditorToMain').then(undefined, () => {});
  // The commands are done before extensions hear of their editor.
  for (const deadline = Date.now() + OPENING_MS; Date.now() < deadline;) {
    await sleep(SETTLE_MS);
    const editor = vscode.window.activeTextEditor;
    if (editor && path.test(editor.document.uri.path)) return editor;
  }
  throw new Error('Your settings.json did not open. Open it yourself, and try again.');
}

export function isUserSettings(uri: vscode.Uri): boolean {
  return Object.values(SETTINGS_FILES).some(({ path }) => path.test(uri.path));
}
