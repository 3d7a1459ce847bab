import { homedir } from 'node:os';
import * as vscode from 'vscode';
import type { Policy } from '../../permissions/policy';
import type { Workspace } from '../../tools/builtin/files/workspace';

export function windowWorkspace(policy: Policy): Workspace {
  return {
    home: homedir(),
    folders: () => vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? [],
    mayReadUnasked: (path, allowedFolder) => policy.mayReadUnasked(path, allowedFolder),
  };
}
