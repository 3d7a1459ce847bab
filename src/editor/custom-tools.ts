import * as vscode from 'vscode';
import { namesOf } from '../config/variables';
import { keyOf, ownerOf, type Configured } from '../custom-tools/configured';
import { CustomTools, type Complaint } from '../custom-tools/library';
import type { ExtensionTool } from '../custom-tools/registered';
import type { Problem } from '../protocol/updates';
import { registerCommands } from './commands';
import type { Core, Feature } from './feature';
import { Inputs } from './inputs';
import { scopedSetting } from './settings';

export type RegisterTool = (tool: ExtensionTool) => vscode.Disposable;

const SETTINGS_FILES: Partial<Record<Complaint['scope'], string>> = {
  user: 'workbench.action.openSettingsJson',
  workspace: 'workbench.action.openWorkspaceSettingsFile',
};

const inputsOf = ({ action }: Configured) => namesOf('input', action);

export function customTools(core: Core): Feature & { registerTool: RegisterTool } {
  const { context, catalogue, consent, changes } = core;
  const inputs = new Inputs(context.secrets, core.redactor);
  const library = new CustomTools({
    consent,
    settings: () => scopedSetting('customTools'),
    isTrusted: () => vscode.workspace.isTrusted,
    variables: (entry) => inputs.scope(ownerOf(entry), entry.folder),
  });
  const update = () => library.update();

  // A box that opened by itself would take the keys that someone is typing elsewhere, so the panel offers a button.
  let missingSecrets: Problem[] = [];
  let looking = Promise.resolve();
  const lookForSecrets = () => {
    looking = looking
      .then(async () => {
        missingSecrets = (await Promise.all(library.active.map((entry) => missingFrom(entry, inputs)))).flat();
      })
      .catch(() => {})
      .then(() => changes.fire());
  };

  catalogue.add(library);
  library.on('change', lookForSecrets);
  consent.on('revoke', update);
  context.subscriptions.push(
    context.secrets.onDidChange(lookForSecrets),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration('patchbay.customTools') && update(),
    ),
    vscode.workspace.onDidChangeWorkspaceFolders(update),
    vscode.workspace.onDidGrantWorkspaceTrust(update),
    registerCommands({ setCustomToolSecret: (key?: string) => askForSecrets(library.active, inputs, key) }),
  );
  update();

  return {
    registerTool: (tool) => new vscode.Disposable(library.register(tool)),
    consents: () =>
      library.consentRequests.map(({ entry, ...request }) => ({ ...request, give: () => library.giveConsent(entry) })),
    problems: () => [...library.complaints.map(asProblem), ...missingSecrets],
    governingFiles: () => library.governingFiles(),
  };
}

function asProblem({ scope, ...problem }: Complaint): Problem {
  const command = SETTINGS_FILES[scope];
  return { ...problem, fix: command ? { label: 'Open Settings', command } : undefined };
}

async function missingFrom(entry: Configured, inputs: Inputs): Promise<Problem[]> {
  const values = await Promise.all(inputsOf(entry).map((id) => inputs.get(ownerOf(entry), id)));
  const missing = inputsOf(entry).filter((_, i) => values[i] === undefined);
  if (missing.length === 0) return [];
  return [
    {
      subject: `${entry.definition.name} needs a secret`,
      text: `No value has been entered for ${missing.join(', ')}.`,
      fix: { label: 'Enter Secret', command: 'patchbay.setCustomToolSecret', args: [keyOf(entry)] },
    },
  ];
}

async function askForSecrets(entries: readonly Configured[], inputs: Inputs, key?: string): Promise<void> {
  const items = entries
    .filter((entry) => inputsOf(entry).length > 0)
    .map((entry) => ({ entry, label: entry.definition.name, description: inputsOf(entry).join(', ') }));
  const placeHolder = items.length > 0 ? 'Choose a tool' : 'No custom tool has an ${input:…} in its entry';
  const picked =
    items.find(({ entry }) => keyOf(entry) === key) ?? (await vscode.window.showQuickPick(items, { placeHolder }));
  if (!picked) return;
  for (const id of inputsOf(picked.entry)) if ((await inputs.ask(ownerOf(picked.entry), id)) === undefined) return;
}
