import * as vscode from 'vscode';
import type { Claude } from '../claude/client';
import { ApiFailure } from '../claude/failure';
import { TokenCommand } from '../claude/token-command';
import type { Redactor } from '../text/redactor';
import { baseUrl, userSetting } from './settings';

export type KeySource = 'stored' | 'environment' | 'missing';

const HEADER_TEXT = /^[!-~]*$/;

/** The endpoint and its key. A key is stored for the endpoint that it was entered for, and goes to no other. */
export class Account {
  #client: { identity: string; claude: Claude } | undefined;
  readonly #secrets: vscode.SecretStorage;
  /** By endpoint. In a remote window, secret storage is a round trip away. */
  readonly #keys = new Map<string, string | undefined>();

  constructor(
    { secrets, subscriptions }: vscode.ExtensionContext,
    private readonly redactor: Redactor,
  ) {
    this.#secrets = secrets;
    subscriptions.push(secrets.onDidChange(() => this.#keys.clear()));
    redactor.remember(environmentKey() ?? '');
  }

  async keySource(): Promise<KeySource> {
    if (tokenCommand().length > 0 || (await this.#storedKey(baseUrl()))) return 'stored';
    return environmentKey() ? 'environment' : 'missing';
  }

  async claude(): Promise<Claude> {
    const url = baseUrl();
    if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
      throw new ApiFailure(`patchbay.baseUrl is not an http or https address: ${url}`, 'retry');
    }
    const command = tokenCommand();
    const key =
      command.length > 0
        ? new TokenCommand(command, process.env, this.redactor)
        : ((await this.#storedKey(url)) ?? environmentKey());
    if (!key) throw new ApiFailure(`There is no API key for ${new URL(url).host}.`, 'set-key');
    const headers = this.#headers();
    const identity = JSON.stringify([url, headers, typeof key === 'string' ? key : command]);
    if (this.#client?.identity !== identity) {
      const { Claude } = await import('../claude/client');
      this.#client = { identity, claude: new Claude({ baseUrl: url, key, headers }) };
    }
    return this.#client.claude;
  }

  /** Says whether the user entered a key. */
  async askForKey(): Promise<boolean> {
    const url = baseUrl();
    const entered = await vscode.window.showInputBox({
      title: `API key for ${url}`,
      prompt: "Kept in VS Code's secret storage. Leave it empty to remove the stored key.",
      password: true,
      ignoreFocusOut: true,
      validateInput: (text) =>
        HEADER_TEXT.test(text.trim()) ? undefined : 'A key has no spaces or special characters.',
    });
    if (entered === undefined) return false;
    const key = entered.trim();
    await (key ? this.#secrets.store(slot(url), key) : this.#secrets.delete(slot(url)));
    this.#keys.clear();
    return key !== '';
  }

  async #storedKey(url: string): Promise<string | undefined> {
    if (this.#keys.has(url)) return this.#keys.get(url);
    const key = await this.#secrets.get(slot(url));
    this.#keys.set(url, key);
    this.redactor.remember(key ?? '');
    return key;
  }

  #headers(): Record<string, string> {
    const headers = Object.entries(userSetting<Record<string, unknown>>('apiHeaders')).map(
      ([name, value]) => [name, String(value)] as const,
    );
    for (const [name, value] of headers) {
      if (!/^[\w-]+$/.test(name) || !/^[ -~]*$/.test(value))
        throw new ApiFailure(`patchbay.apiHeaders has a malformed header: ${name}`, 'retry');
      if (/auth|key|token|secret/i.test(name)) this.redactor.remember(value.replace(/^Bearer /, ''));
    }
    return Object.fromEntries(headers);
  }
}

const slot = (url: string) => `api-key ${url}`;
const environmentKey = () => process.env.ANTHROPIC_API_KEY?.trim();
const tokenCommand = () => [userSetting<unknown[]>('apiKeyCommand')].flat().map(String);
