import * as vscode from 'vscode';
import type { Claude } from '../claude/client';
import { ApiFailure } from '../claude/failure';
import type { Setup } from '../protocol/updates';
import type { Redactor } from '../text/redactor';
import { baseUrl } from './settings';

const HEADER_TEXT = /^[!-~]*$/;

/** The endpoint and its key. A key is stored for the endpoint that it was entered for, and goes to no other. */
export class Account {
  #client: { baseUrl: string; key: string; claude: Claude } | undefined;

  constructor(
    private readonly secrets: vscode.SecretStorage,
    private readonly redactor: Redactor,
  ) {
    redactor.remember(environmentKey() ?? '');
  }

  async keySource(): Promise<Setup['key']> {
    if (await this.#storedKey(baseUrl())) return 'stored';
    return environmentKey() ? 'environment' : 'missing';
  }

  async claude(): Promise<Claude> {
    const url = baseUrl();
    if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
      throw new ApiFailure(`patchbay.baseUrl is not an http or https address: ${url}`, 'retry');
    }
    const key = (await this.#storedKey(url)) ?? environmentKey();
    if (!key) throw new ApiFailure(`There is no API key for ${new URL(url).host}.`, 'set-key');
    if (this.#client?.baseUrl !== url || this.#client.key !== key) {
      const { Claude } = await import('../claude/client');
      this.#client = { baseUrl: url, key, claude: new Claude({ baseUrl: url, key }) };
    }
    return this.#client.claude;
  }

  async askForKey(): Promise<void> {
    const url = baseUrl();
    const key = await vscode.window.showInputBox({
      title: `API key for ${url}`,
      prompt: "Kept in VS Code's secret storage. Leave it empty to remove the stored key.",
      password: true,
      ignoreFocusOut: true,
      validateInput: (text) =>
        HEADER_TEXT.test(text.trim()) ? undefined : 'A key has no spaces or special characters.',
    });
    if (key === undefined) return;
    await (key.trim() ? this.secrets.store(slot(url), key.trim()) : this.secrets.delete(slot(url)));
  }

  async #storedKey(url: string): Promise<string | undefined> {
    const key = await this.secrets.get(slot(url));
    this.redactor.remember(key ?? '');
    return key;
  }
}

const slot = (url: string) => `api-key ${url}`;
const environmentKey = () => process.env.ANTHROPIC_API_KEY?.trim();
