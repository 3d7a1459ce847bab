import { lstatSync } from 'node:fs';
import * as vscode from 'vscode';
import { literal } from '../pickers';

const TITLE = 'Extend Claude';

export function choose<Item extends vscode.QuickPickItem>(question: string, items: Item[]): Thenable<Item | undefined> {
  return vscode.window.showQuickPick(items, {
    title: `${TITLE}: ${question}`,
    ignoreFocusOut: true,
    matchOnDetail: true,
  });
}

export async function askFor(
  subject: string,
  options: Pick<vscode.InputBoxOptions, 'prompt' | 'value' | 'placeHolder'>,
  problemWith: (text: string) => string | undefined,
): Promise<string | undefined> {
  const validateInput = (text: string) => problemWith(text.trim());
  const title = `${TITLE}: ${subject}`;
  return (await vscode.window.showInputBox({ ...options, title, ignoreFocusOut: true, validateInput }))?.trim();
}

/** The folders whose own tools, skills and servers count, as choices. */
export function folderChoices() {
  const folders = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
  return folders.map(({ name, uri }) => ({
    label: literal(name),
    description: 'This folder, shared with whoever works in it',
    folder: uri.fsPath,
  }));
}

/** A folder of the workspace, or none for the user's own. Undefined means that they cancelled. */
export async function chooseOwner(): Promise<{ folder?: string } | undefined> {
  const own = { label: 'Just me', description: 'Every workspace', folder: undefined };
  const folders = folderChoices();
  return folders.length === 0
    ? own
    : choose<vscode.QuickPickItem & { folder?: string }>('for whom?', [own, ...folders]);
}

/** A link to nowhere counts too. */
export const isThere = (path: string) => lstatSync(path, { throwIfNoEntry: false }) !== undefined;
