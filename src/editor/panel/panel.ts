import * as vscode from 'vscode';
import type { Chat } from '../../agent/chat';
import type { IntentHandlers } from '../../protocol/intents';
import type { ChatUpdate, Setup, Update } from '../../protocol/updates';
import { tail } from '../../text/clip';
import { count } from '../../text/count';
import type { Core } from '../feature';
import { loadPage } from '../page';
import type { Attachments } from './attachments';
import { pageBefore, summarise } from './summaries';
import { View } from './view';

export const SIDE_VIEW = 'patchbay.chat';
export const TAB = 'patchbay.chatTab';
const LONGEST_PROGRESS = 2000;
const SETUP_DELAY_MS = 20;

/** Keeps every view in step with the chat on show, and passes on the user's intents. All state lives in the extension. */
export class Panel {
  readonly #views = new Set<View>();
  #shown: Chat | undefined;
  #setupTimer: NodeJS.Timeout | undefined;
  #setupShown: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly core: Core,
    private readonly attachments: Attachments,
    private readonly describeSetup: () => Promise<Setup>,
    private readonly handlers: Omit<IntentHandlers, 'ready' | 'draft'>,
  ) {
    core.chats.on('switch', () => this.#switch());
    core.chats.on('activity', () => this.#showBadge());
    attachments.on('change', () => this.#post({ type: 'chips', chips: attachments.chips }));
  }

  get isVisible(): boolean {
    return [...this.#views].some(({ host }) => host.visible);
  }

  get #tab(): vscode.WebviewPanel | undefined {
    return [...this.#views].map(({ host }) => host).find((host) => 'reveal' in host);
  }

  showIn(host: View['host']): void {
    const view = new View(host);
    const handlers: IntentHandlers = {
      ...this.handlers,
      ready: () => this.#welcome(view),
      draft: ({ chatId, text }) => {
        this.#saveDraft(chatId, text, view);
        if (text) void this.core.chats.warmUp();
      },
    };
    this.#views.add(view);
    host.onDidDispose(() => this.#views.delete(view));
    if ('reveal' in host) {
      host.iconPath = vscode.Uri.joinPath(this.core.context.extensionUri, 'media', 'icon.png');
      host.onDidChangeViewState(() => this.#showBadge());
    } else host.onDidChangeVisibility(() => this.#showBadge());
    host.webview.onDidReceiveMessage(async (message: unknown) => {
      const { answerMessage, INTENTS } = await import('../../protocol/intents');
      const reply = await answerMessage(message, INTENTS, handlers);
      if (!reply || !this.#views.has(view)) return;
      view.post(reply);
      view.flush();
    });
    loadPage(host.webview, this.core.context.extensionUri);
  }

  /** Puts the cursor in the composer: the tab's if that is in sight, else the side panel's. */
  async focus(): Promise<void> {
    if (this.#tab?.visible) this.#tab.reveal();
    else await vscode.commands.executeCommand(`${SIDE_VIEW}.focus`);
    [...this.#views].find(({ host }) => 'reveal' in host === !!this.#tab?.visible)?.post({ type: 'focus' });
  }

  openTab(): void {
    const options = { retainContextWhenHidden: true, enableFindWidget: true };
    if (this.#tab) this.#tab.reveal();
    else this.showIn(vscode.window.createWebviewPanel(TAB, 'Patchbay', vscode.ViewColumn.Active, options));
  }

  /** Adds to what the user has typed, which is never replaced. */
  addToDraft(text: string): void {
    const { id } = this.core.chats.current.conversation;
    this.#saveDraft(id, [this.core.chats.draft(id), text].filter(Boolean).join(' '));
  }

  /** Changes come in bursts, such as when servers start, and must arrive in order. */
  showSetup(): void {
    if (this.#views.size === 0 || this.#setupTimer) return;
    this.#setupTimer = setTimeout(() => {
      this.#setupTimer = undefined;
      const show = async () => this.#post({ type: 'setup', setup: await this.describeSetup() });
      this.#setupShown = this.#setupShown.then(show, show);
    }, SETUP_DELAY_MS);
  }

  #welcome(view: View): void {
    if (!this.#shown) this.#follow();
    this.#showChat(view);
    this.#showBadge();
    this.showSetup();
  }

  #switch(): void {
    this.#follow();
    for (const view of this.#views) this.#showChat(view);
    this.#showBadge();
    this.showSetup();
  }

  #follow(): void {
    this.#shown?.live.off('update', this.#relay);
    this.#shown = this.core.chats.current;
    this.#shown.live.on('update', this.#relay);
  }

  #showChat(view: View): void {
    const { snapshot, meter } = this.core.chats.current;
    const { items, ...chat } = snapshot;
    view.post({ type: 'chat', ...chat, ...pageBefore(items) });
    view.post({ type: 'draft', text: this.core.chats.draft(chat.id) });
    view.post({ type: 'chips', chips: this.attachments.chips });
    view.post({ type: 'meter', meter });
    // The snapshot is live, so it must leave before the next update changes it.
    view.flush();
  }

  readonly #relay = (update: ChatUpdate): void => {
    if (update.type === 'item') this.#post({ type: 'summary', index: update.index, summary: summarise(update.item) });
    else if (update.type === 'progress') this.#post({ ...update, text: tail(update.text, LONGEST_PROGRESS) });
    else this.#post(update);
    if (update.type === 'activity' || update.type === 'stream-ended') {
      // By then the round's usage is in the log.
      setImmediate(() => this.#post({ type: 'meter', meter: this.#shown!.meter }));
    }
  };

  #saveDraft(chatId: string, text: string, source?: View): void {
    this.core.chats.saveDraft(chatId, text);
    if (chatId !== this.#shown?.conversation.id) return;
    for (const view of this.#views) if (view !== source) view.post({ type: 'draft', text });
  }

  /** Counts the questions that the user cannot see. */
  #showBadge(): void {
    const unseen = this.core.chats.open.filter((chat) => chat !== this.#shown || !this.isVisible);
    const value = unseen.flatMap(({ live }) => live.activity.questions).length;
    for (const { host } of this.#views) {
      if ('reveal' in host) host.title = value > 0 ? `Patchbay (${value})` : 'Patchbay';
      // An undefined badge would leave the last one on show.
      else host.badge = { value, tooltip: value > 0 ? `${count(value, 'question')} for you` : '' };
    }
  }

  #post(update: Update): void {
    for (const view of this.#views) view.post(update);
  }
}
