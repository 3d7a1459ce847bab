import * as vscode from 'vscode';
import { describeError } from '../text/errors';

/** Notifications turn `[label](command:…)` into a link, which text from a file or a server must not become. */
export const withoutLinks = (text: string) => text.replaceAll('](', '] (');

export function inform(text: string): void {
  void vscode.window.showInformationMessage(withoutLinks(text));
}

export function warn(text: string): void {
  void vscode.window.showWarningMessage(withoutLinks(text));
}

export function complain(error: unknown): void {
  void vscode.window.showErrorMessage(withoutLinks(describeError(error)));
}

export async function confirm(question: string, detail: string, action: string): Promise<boolean> {
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, action)) === action;
}
