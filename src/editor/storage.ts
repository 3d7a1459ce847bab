import { join } from 'node:path';
import * as vscode from 'vscode';
import { sha256 } from '../storage/digest';

/**
 * Where this workspace's chats, grants and consent are kept. `context.storageUri` will not do: a window with no folder
 * has none, and a second window on the same workspace gets a different one.
 */
export function workspaceStorage(context: vscode.ExtensionContext): string {
  const workspace = vscode.workspace.workspaceFile ?? vscode.workspace.workspaceFolders?.[0]?.uri;
  return join(
    context.globalStorageUri.fsPath,
    'workspaces',
    workspace ? sha256(workspace.fsPath).slice(0, 16) : 'none',
  );
}
