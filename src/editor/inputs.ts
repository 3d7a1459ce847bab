import * as vscode from 'vscode';
import type { InputDefinition, VariableScope } from '../config/variables';
import type { Redactor } from '../text/redactor';

/** The server or custom tool that a value was entered for. No other can read it. */
export interface Owner {
  /** Differs between a user's entry and a workspace's namesake, and between two destinations. */
  id: string;
  /** How the prompt names it. */
  label: string;
  inputs?: readonly InputDefinition[];
}

/** The values of `${input:id}`, in SecretStorage. */
export class Inputs {
  constructor(
    private readonly secrets: vscode.SecretStorage,
    private readonly redactor: Redactor,
  ) {}

  async get(owner: Owner, id: string): Promise<string | undefined> {
    const value = await this.secrets.get(slot(owner, id));
    if (value && isSecret(definitionOf(owner, id))) this.redactor.remember(value);
    return value;
  }

  async set(owner: Owner, id: string, value: string): Promise<void> {
    await this.secrets.store(slot(owner, id), value);
  }

  async delete(owner: Owner, id: string): Promise<void> {
    await this.secrets.delete(slot(owner, id));
  }

  /** Asks for a value and keeps it. Undefined means that the user cancelled. */
  async ask(owner: Owner, id: string): Promise<string | undefined> {
    const value = await prompt(`${owner.label}: ${id}`, definitionOf(owner, id));
    if (value === undefined) return undefined;
    await this.set(owner, id, value);
    return this.get(owner, id);
  }

  /** What `expand` needs. A missing input fails the expansion, unless `ask` lets it prompt the user. */
  scope(owner: Owner, folder: string, { ask = false } = {}): VariableScope {
    const { isTrusted, workspaceFolders = [] } = vscode.workspace;
    return {
      env: process.env,
      folder,
      workspaceFolder: isTrusted && workspaceFolders.some(({ uri }) => uri.fsPath === folder) ? folder : undefined,
      input: async (id) => (await this.get(owner, id)) ?? (ask ? this.ask(owner, id) : undefined),
      remember: (secret) => this.redactor.remember(secret),
    };
  }
}

const slot = (owner: Owner, id: string) => `input ${owner.id} ${id}`;
const isSecret = ({ password }: InputDefinition) => password === true;

function definitionOf({ inputs }: Owner, id: string): InputDefinition {
  return inputs?.find((input) => input.id === id) ?? { id, password: true };
}

async function prompt(title: string, input: InputDefinition): Promise<string | undefined> {
  if (input.options) {
    const items = input.options.map((option) =>
      typeof option === 'string' ? { label: option, value: option } : { label: option.value, ...option },
    );
    const picked = await vscode.window.showQuickPick(items, {
      title,
      placeHolder: input.description,
      ignoreFocusOut: true,
    });
    return picked?.value;
  }
  const text = await vscode.window.showInputBox({
    title,
    placeHolder: input.description,
    prompt: "Kept in VS Code's secret storage, for this entry alone.",
    value: input.default,
    password: isSecret(input),
    ignoreFocusOut: true,
  });
  return text?.trim();
}
