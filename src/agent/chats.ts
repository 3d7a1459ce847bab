import { EventEmitter } from 'node:events';
import { rm } from 'node:fs/promises';
import { toMarkdown } from '../conversation/markdown';
import type { ChatSummary, ConversationStore } from '../conversation/store';
import { describeError } from '../text/errors';
import { Chat } from './chat';
import type { Services } from './services';

/** Chats beyond this many are closed, least recently shown first, unless a turn or a job is running in them. */
const MOST_OPEN = 5;

/** The chats of a window, one of them on show. A turn goes on while another chat is shown. */
export class Chats extends EventEmitter<{ switch: []; activity: [] }> {
  /** The one on show is last. */
  #open: Chat[] = [];

  constructor(
    private readonly store: ConversationStore,
    private readonly services: Services,
  ) {
    super();
  }

  /** At first, the chat that was on show when the window last closed. */
  get current(): Chat {
    return this.#open.at(-1) ?? this.#restore();
  }

  get open(): readonly Chat[] {
    return this.#open;
  }

  list(query?: string): Promise<ChatSummary[]> {
    return this.store.list(query);
  }

  title(id: string): Promise<string> {
    return this.store.title(id);
  }

  startNew(): void {
    this.show();
  }

  show(id?: string): void {
    this.#bringToFront(id);
    this.emit('switch');
  }

  rename(id: string, title: string): void {
    this.store.details(id).set('title', title.trim());
  }

  draft(id: string): string {
    return this.store.details(id).get('draft') ?? '';
  }

  saveDraft(id: string, text: string): void {
    if (text) this.store.details(id).set('draft', text);
    else this.store.details(id).delete('draft');
  }

  /** While the user types, does what a window's first request would wait for. A failure shows when they send. */
  async warmUp(): Promise<void> {
    const { catalogue } = this.services;
    const connect = async () => (await this.services.claude()).model(this.services.settings().model);
    await Promise.allSettled([connect(), catalogue.search('tool', 1)]);
  }

  /** Shows a copy of the current chat that ends just before the user's message number `n`. */
  fork(n: number): void {
    this.show(this.store.fork(this.current.conversation.id, n));
  }

  async exportMarkdown(id: string): Promise<string> {
    const { transcript } = this.#find(id)?.conversation ?? this.store.open(id);
    return toMarkdown(await this.title(id), transcript.items);
  }

  async delete(id: string): Promise<void> {
    if (this.current.conversation.id === id) this.startNew();
    const chat = this.#find(id);
    if (chat) await this.#close(chat);
    this.store.delete(id);
  }

  /** A chat that is never shown or listed, for calls made by hand. Its questions are in its own `live`. */
  scratch(): { chat: Chat; discard: () => Promise<void> } {
    const chat = new Chat(this.store.openScratch(), this.services);
    const discard = () => chat.close().then(() => rm(chat.scope.folder, { recursive: true, force: true }));
    return { chat, discard };
  }

  async dispose(): Promise<void> {
    await Promise.all(this.#open.map((chat) => chat.close()));
  }

  #restore(): Chat {
    try {
      return this.#bringToFront(this.store.currentId);
    } catch (error) {
      const chat = this.#bringToFront();
      chat.live.setStatus(`The last chat could not be opened. ${describeError(error)}`);
      return chat;
    }
  }

  #bringToFront(id?: string): Chat {
    const chat = this.#find(id) ?? this.#load(id);
    if (!chat.live.activity.running) chat.conversation.catchUp();
    this.#open = [...this.#open.filter((other) => other !== chat), chat];
    for (const old of this.#open.slice(0, -MOST_OPEN)) if (!old.isBusy) void this.#close(old);
    this.store.currentId = chat.conversation.id;
    return chat;
  }

  #load(id?: string): Chat {
    const chat = new Chat(this.store.open(id), this.services);
    chat.live.on('update', ({ type }) => type === 'activity' && this.emit('activity'));
    return chat;
  }

  #close(chat: Chat): Promise<void> {
    this.#open = this.#open.filter((other) => other !== chat);
    return chat.close();
  }

  #find(id?: string): Chat | undefined {
    return this.#open.find(({ conversation }) => conversation.id === id);
  }
}
