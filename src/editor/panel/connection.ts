import * as vscode from 'vscode';
import { checkModel, modelChoices } from '../../claude/check';
import { EFFORTS } from '../../claude/models';
import type { KeyCheck } from '../../protocol/updates';
import { describeError } from '../../text/errors';
import type { Core } from '../feature';
import { pickBySearch } from '../pickers';
import { agentSettings, baseUrl, saveSetting, userSetting } from '../settings';

/** The user's choice of endpoint, key and model, and whether they work together. */
export class Connection {
  #last: { about: string; check: KeyCheck } | undefined;

  constructor(private readonly core: Core) {}

  /** A verdict lapses when what it was about changes. */
  get keyCheck(): KeyCheck | undefined {
    return this.#last?.about === subjectOfCheck() ? this.#last.check : undefined;
  }

  async setApiKey(): Promise<void> {
    if (await this.core.account.askForKey()) await this.check();
  }

  async setEndpoint(): Promise<void> {
    const url = await vscode.window.showInputBox({
      title: 'Endpoint',
      prompt: "The address of a gateway that speaks the Messages API. Leave it empty for Anthropic's.",
      value: userSetting('baseUrl'),
      ignoreFocusOut: true,
      validateInput: (text) =>
        !text.trim() || (/^https?:\/\//.test(text.trim()) && URL.canParse(text))
          ? undefined
          : 'Enter an http or https address.',
    });
    if (url === undefined) return;
    await saveSetting('baseUrl', url.trim() || undefined);
    const ways = [
      { label: 'API key', detail: "Kept in VS Code's secret storage" },
      { label: 'Token command', detail: 'A program that prints a fresh token', setting: 'apiKeyCommand' },
      { label: 'Extra headers', detail: 'Sent with every request, beside the key or token', setting: 'apiHeaders' },
    ];
    const way = url.trim()
      ? await vscode.window.showQuickPick(ways, { title: 'What does the gateway need?' })
      : ways[0];
    if (way?.setting) await vscode.commands.executeCommand('workbench.action.openSettings', `patchbay.${way.setting}`);
    else if (way) await this.setApiKey();
  }

  async chooseModel(): Promise<void> {
    const current = agentSettings().model;
    const choices = this.core.account.claude().then(modelChoices, () => []);
    const picked = await pickBySearch({
      title: 'Model',
      placeholder: 'Choose a model, or type any id',
      async find(query) {
        const typed = query.trim();
        const matches = [current, ...(await choices)].filter((id) => id.includes(typed));
        const ids = new Set([...matches, typed].filter(Boolean));
        return [...ids].map((label) => ({ label, description: label === current ? 'in use' : undefined }));
      },
    });
    if (picked) await this.#saveModel(picked.label);
  }

  async useModel(model: string): Promise<void> {
    await this.#saveModel(model);
    await this.check();
  }

  async chooseEffort(): Promise<void> {
    const { model, effort = 'default' } = agentSettings();
    const levels = this.core.account.claude().then(
      async (claude) => (await claude.model(model)).efforts,
      () => EFFORTS,
    );
    const items = levels.then((known) =>
      ['default', ...known].map((label) => ({ label, description: label === effort ? 'in use' : undefined })),
    );
    const picked = await vscode.window.showQuickPick(items, {
      title: 'Effort',
      placeHolder: `How hard ${model} thinks`,
    });
    if (picked) await saveSetting('effort', picked.label);
  }

  /** A choice saved for the user would have no effect while the workspace names a model. */
  async #saveModel(model: string): Promise<void> {
    await saveSetting('model', model);
    if (agentSettings().model === model) return;
    await vscode.workspace.getConfiguration('patchbay').update('model', model, vscode.ConfigurationTarget.Workspace);
  }

  async check(): Promise<void> {
    const mine = (this.#last = { about: subjectOfCheck(), check: { state: 'checking' } as KeyCheck });
    this.core.changes.fire();
    try {
      const result = await checkModel(await this.core.account.claude(), agentSettings().model);
      mine.check = result.works ? { state: 'works' } : this.#refusal(result.failure, result.workingModel);
    } catch (error) {
      mine.check = this.#refusal(error);
    }
    this.core.changes.fire();
  }

  #refusal(error: unknown, alternative?: string): KeyCheck {
    return { state: 'refused', text: this.core.redactor.mask(describeError(error)), alternative };
  }
}

const subjectOfCheck = () =>
  JSON.stringify([baseUrl(), agentSettings().model, userSetting('apiHeaders'), userSetting('apiKeyCommand')]);
