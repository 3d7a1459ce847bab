import * as vscode from 'vscode';
import type { Chat } from '../../agent/chat';

import { handleIntent, type IntentHandlers, type IntentReply } from '../../protocol/intents';
import type { Update } from '../../protocol/updates';
import type { Core } from '../feature';
import { loadPage } from './page';
import { describeSetup } from './setup';

const BATCH_MS = 25;

/** The side panel. It shows the current chat and passes on the user's intents; all state lives in the extension. */
export class Panel implements vscode.WebviewViewProvider {
  #view: vscode.WebviewView | undefined;
  #shown: Chat | undefined;
  #batch: (Update | IntentReply)[] = [];

  constructor(private readonly core: Core) {
    core.chats.on('switch', () => this.#showChat());
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    this.#view = view;
    loadPage(view.webview, this.core.context.extensionUri);
    const listener = view.webview.onDidReceiveMessage(async (message: unknown) => {
      const reply = await handleIntent(message, this.#handlers);
      if (reply) this.#post(reply);
    });
    view.onDidDispose(() => {
      listener.dispose();
      this.#view = undefined;
    });
  }

  async showSetup(): Promise<void> {
    if (this.#view) this.#post({ type: 'setup', setup: await describeSetup(this.core) });
  }

  readonly #handlers: IntentHandlers = {
    ready: async () => {
      await this.showSetup();
      this.#showChat();
    },
    send: ({ text }) => this.core.chats.current.send(text),
    stop: () => this.core.chats.current.stop(),
    resume: () => this.core.chats.current.resume(),
    answer: ({ questionId, answer }) => this.core.chats.current.live.answer(questionId, answer),
    consent: ({ id }) =>
      this.core.features
        .flatMap((feature) => feature.consents?.() ?? [])
        .find((request) => request.id === id)
        ?.give(),
    openLink: ({ url }) => vscode.env.openExternal(vscode.Uri.parse(url)),
    command: ({ name }) => vscode.commands.executeCommand(`patchbay.${name}`),
  };

  #showChat(): void {
    this.#shown?.live.off('update', this.#post);
    this.#shown = this.core.chats.current;
    this.#shown.live.on('update', this.#post);
    // The snapshot is live, so it must leave before the next update changes it.
    this.#post({ type: 'chat', ...this.#shown.snapshot });
    this.#flush();
  }

  readonly #post = (message: Update | IntentReply): void => {
    if (this.#batch.push(message) === 1) setTimeout(() => this.#flush(), BATCH_MS);
  };

  #flush(): void {
    if (this.#batch.length > 0) void this.#view?.webview.postMessage(this.#batch);
    this.#batch = [];
  }
}
