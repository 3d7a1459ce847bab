import { homedir } from 'node:os';
import * as vscode from 'vscode';
import type { Policy } from '../permissions/policy';
import type { Workspace } from '../tools/builtin/files/workspace';

export const openFolders = (): string[] => (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);

export function windowWorkspace(policy: Policy): Workspace {
  return {
    home: homedir(),
    folders: openFolders,
    mayReadUnasked: (path, allowedFolder) => policy.mayReadUnasked(path, allowedFolder),
  };
}
