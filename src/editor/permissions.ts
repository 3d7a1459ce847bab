import { homedir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { Policy } from '../permissions/policy';
import { parseRules, ruleLists } from '../permissions/rules';
import { count } from '../text/count';
import type { Catalogue } from '../tools/catalogue';
import { registerCommands } from './commands';
import type { Core, Feature } from './feature';
import { scopedSetting } from './settings';
import { openFolders } from './workspace';

const SETTING = 'patchbay.permissions';
const OPEN_RULES = { label: 'Open Settings', command: 'workbench.action.openSettings', args: [SETTING] };

const writtenRules = () => ruleLists(scopedSetting('permissions'));

export function workspacePolicy(storage: string, features: readonly Feature[], catalogue: Catalogue): Policy {
  return new Policy(
    {
      home: homedir(),
      folders: openFolders,
      isTrusted: () => vscode.workspace.isTrusted,
      rules: writtenRules,
      governingFiles: () => features.flatMap((feature) => feature.governingFiles?.() ?? []),
      tools: () => catalogue.all,
    },
    storage,
  );
}

export function permissions(core: Core): Feature {
  const { context, changes } = core;
  context.subscriptions.push(
    registerCommands({ managePermissions: () => manage(core) }),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(SETTING) && changes.fire()),
  );
  return {
    // The editor's folder for the user's settings, which holds every extension's storage.
    governingFiles: () => [join(context.globalStorageUri.fsPath, '..', '..')],
    problems: () =>
      parseRules(writtenRules()).malformed.map(({ action, text, problem }) => ({
        subject: `The ${action} rule ${text} is malformed`,
        text: `${problem} ${action === 'allow' ? 'It allows nothing.' : 'Until it is mended, every call asks.'}`,
        fix: OPEN_RULES,
      })),
  };
}

async function manage({ policy, consent, chats, changes }: Core): Promise<void> {
  const items = [
    ...policy
      .grantsIn(chats.current.scope)
      .map((grant) => ({ label: grant.title, description: `allowed ${grant.span}`, given: grant })),
    ...consent.list().map((given) => ({ label: given.name, description: given.what, given })),
  ].toSorted((a, b) => a.description.localeCompare(b.description) || a.label.localeCompare(b.label));
  if (items.length === 0) {
    const message = 'You have granted nothing in this chat or workspace. Rules that you wrote are in the settings.';
    if (await vscode.window.showInformationMessage(message, OPEN_RULES.label))
      await vscode.commands.executeCommand(OPEN_RULES.command, SETTING);
    return;
  }
  const picked = await vscode.window.showQuickPick(items, {
    title: 'Manage Permissions',
    placeHolder: 'Tick what to revoke, then press OK',
    canPickMany: true,
    matchOnDescription: true,
  });
  if (!picked?.length) return;
  for (const { given } of picked) given.revoke();
  changes.fire();
  void vscode.window.showInformationMessage(`Revoked ${count(picked.length, 'permission')}.`);
}
