import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { App, Page } from '../../apps/app';
import { addressesIn, describeNetwork, type Network } from '../../apps/network';
import { Session, type Stage } from '../../apps/session';
import { tabMessage, type Look, type TabMessage, type TabState, type TabUpdate, type Wish } from '../../protocol/apps';
import type { ChatUpdate } from '../../protocol/updates';
import { describeError } from '../../text/errors';
import type { Core } from '../feature';
import { OPENING_PAGE, tabPage } from './page';

const SERVER_PATIENCE_MS = 15_000;

/** One app's tab: a webview with a policy of its own, which holds the app in a sandboxed frame. */
export class AppTab implements Stage {
  readonly panel: vscode.WebviewPanel;
  readonly #closed = new AbortController();
  #state: TabState;
  /** Set once the user has settled what it may reach. */
  #page?: Page;
  #session?: Session;
  #wishes = 0;
  #answer?: (accepted: boolean) => void;

  constructor(
    private readonly core: Core,
    readonly app: App,
    { column = vscode.ViewColumn.Beside, takesFocus }: { column?: vscode.ViewColumn; takesFocus: boolean },
  ) {
    const { server, tool } = app.call;
    this.#state = { server, reach: [] };
    this.panel = vscode.window.createWebviewPanel(
      'patchbay.app',
      `${tool} (${server})`,
      { viewColumn: column, preserveFocus: !takesFocus },
      { enableScripts: true, localResourceRoots: [], retainContextWhenHidden: true },
    );
    this.panel.iconPath = vscode.Uri.joinPath(core.context.extensionUri, 'media', 'icon.png');
    this.panel.webview.html = OPENING_PAGE;
    this.panel.webview.onDidReceiveMessage((message: unknown) => {
      try {
        this.#handle(tabMessage.parse(message));
      } catch (error) {
        this.#fail(error);
      }
    });
    app.chat.live.on('update', this.#watchCards);
    this.panel.onDidDispose(() => {
      this.#closed.abort();
      this.#session?.close();
      app.chat.live.off('update', this.#watchCards);
    });
    this.#open().catch((error: unknown) => this.#fail(error));
  }

  get hasFailed(): boolean {
    return this.#state.problem !== undefined;
  }

  checkConsent(): void {
    if (this.#page && !this.#mayReach(this.#page.network)) this.#fail('Its network access was revoked.');
  }

  send(json: string): void {
    this.#post({ type: 'relay', json });
  }

  async offer(wish: Wish, signal: AbortSignal): Promise<boolean> {
    if (!(await this.#ask(wish, signal))) return false;
    if (wish.kind === 'link') return vscode.env.openExternal(vscode.Uri.parse(wish.text));
    await vscode.commands.executeCommand('patchbay.openChat', wish.text);
    return true;
  }

  async #open(): Promise<void> {
    await this.core.catalogue.settled(SERVER_PATIENCE_MS);
    const { html, network } = await this.app.page(this.#closed.signal);
    const accepted = this.#mayReach(network) || (await this.#askToReach(network)) ? network : {};
    this.#page = { html, network: accepted };
    this.#show({ reach: addressesIn(accepted) });
    this.#load(accepted);
  }

  #consentTo(network: Network): unknown {
    return ['app network', this.app.call.view.provider, network];
  }

  #mayReach(network: Network): boolean {
    return addressesIn(network).length === 0 || this.core.consent.covers(this.#consentTo(network));
  }

  async #askToReach(network: Network): Promise<boolean> {
    this.#load({});
    const accepted = await this.#ask({ kind: 'network', text: describeNetwork(network) }, this.#closed.signal);
    const what = `may reach ${addressesIn(network).join(', ')}`;
    if (accepted) this.core.consent.give(`The apps of ${this.app.call.server}`, this.#consentTo(network), what);
    return accepted;
  }

  /** One at a time, so that an app cannot swap what the user is about to accept. */
  async #ask(wish: Wish, signal: AbortSignal): Promise<boolean> {
    if (this.#answer || signal.aborted) return false;
    const withdraw = () => this.#answer?.(false);
    signal.addEventListener('abort', withdraw);
    this.#show({ wish: { ...wish, id: ++this.#wishes } });
    const accepted = await new Promise<boolean>((resolve) => (this.#answer = resolve));
    signal.removeEventListener('abort', withdraw);
    this.#answer = undefined;
    this.#show({ wish: undefined });
    return accepted;
  }

  #handle(message: TabMessage): void {
    switch (message.type) {
      case 'ready':
        return this.#run(message.look);
      case 'look':
        return this.#session?.restyle(message.look);
      case 'relay':
        return this.#session?.receive(message.json);
      case 'answer':
        return message.id === this.#wishes ? this.#answer?.(message.accepted) : undefined;
      case 'overran':
        return this.#fail(`It was stopped for sending ${message.limit}.`);
      case 'showChat':
        return void vscode.commands.executeCommand('patchbay.openChat');
    }
  }

  /** The tab's page also loads anew when it is moved to another window. */
  #run(look: Look): void {
    this.#show({});
    if (!this.#page) return;
    this.#session?.close();
    const { version } = this.core.context.extension.packageJSON as { version: string };
    this.#session = new Session(this.app, this, look, version);
    this.#post({ type: 'run', html: this.#page.html });
  }

  #fail(cause: unknown): void {
    this.#session?.close();
    this.#session = this.#page = undefined;
    this.#show({ problem: this.core.redactor.mask(describeError(cause)), reach: [] });
    this.#load({});
  }

  readonly #watchCards = (update: ChatUpdate): void => {
    if (update.type !== 'activity') return;
    const { chat, call } = this.app;
    const awaitsApproval = update.activity.questions.some(
      (card) => card.kind === 'approval' && chat.conversation.transcript.call(card.callId)?.parent === call.id,
    );
    this.#show({ awaitsApproval });
  };

  /** A policy cannot be changed in a page that has loaded. The editor skips HTML that is the same as before. */
  #load(network: Network): void {
    if (this.#closed.signal.aborted) return;
    this.panel.webview.html = `${tabPage(this.core.context, network)}<!-- ${randomUUID()} -->`;
  }

  #show(change: Partial<TabState>): void {
    this.#state = { ...this.#state, ...change };
    this.#post({ type: 'state', state: this.#state });
  }

  #post(update: TabUpdate): void {
    if (!this.#closed.signal.aborted) void this.panel.webview.postMessage(update);
  }
}
