import type * as vscode from 'vscode';
import type { IntentReply } from '../../protocol/intents';
import type { Update } from '../../protocol/updates';

const BATCH_MS = 30;

/** One place where the chat is shown: the side panel or an editor tab. */
export class View {
  #batch: (Update | IntentReply)[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(readonly host: vscode.WebviewView | vscode.WebviewPanel) {
    host.onDidDispose(() => clearTimeout(this.#timer));
  }

  /** Updates travel in batches, so a fast stream costs one drawing for each batch. */
  post(message: Update | IntentReply): void {
    if (message.type === 'progress') {
      this.#batch = this.#batch.filter((older) => older.type !== 'progress' || older.callId !== message.callId);
    }
    this.#batch.push(message);
    this.#timer ??= setTimeout(() => this.flush(), BATCH_MS);
  }

  flush(): void {
    clearTimeout(this.#timer);
    void this.host.webview.postMessage(this.#batch);
    this.#batch = [];
    this.#timer = undefined;
  }
}
