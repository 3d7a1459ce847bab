import { randomUUID } from 'node:crypto';
import { cpSync, existsSync, rmSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { namesIn, writePrivateFile } from '../storage/private-files';
import { Records } from '../storage/records';
import { clip } from '../text/clip';
import { Conversation, LOG_FILE } from './conversation';
import type { Logged } from './events';
import { Log, parseEvent } from './log';

export interface ChatSummary {
  id: string;
  title: string;
  /** Milliseconds since 1970. */
  updatedAt: number;
}

const LONGEST_TITLE = 80;
/** What the log refers to. Grants stay with the original. */
const FORKED_FOLDERS = ['blobs', 'results', 'shell', 'undo'];

/** A workspace's chats, a folder each. The folders are the only index, so there is none to lose. */
export class ConversationStore {
  readonly #root: string;
  readonly #state: Records<string>;

  constructor(workspaceStorage: string) {
    this.#root = join(workspaceStorage, 'chats');
    this.#state = new Records(join(workspaceStorage, 'state'));
  }

  /** The chat that was on show last. */
  get currentId(): string | undefined {
    return this.#state.get('current-chat');
  }

  set currentId(id: string) {
    this.#state.set('current-chat', id);
  }

  /** Nothing is written for a new chat until its first event. */
  open(id: string = randomUUID()): Conversation {
    return new Conversation(id, this.#folder(id));
  }

  /** One that `list` does not know of. */
  openScratch(): Conversation {
    const id = randomUUID();
    return new Conversation(id, join(this.#root, `scratch-${id}`));
  }

  /** What is kept beside a chat's log, because it can change. */
  details(id: string): Records<string, 'title' | 'draft'> {
    return new Records(join(this.#folder(id), 'details'));
  }

  /** Newest first. With a query, only chats that have it in their title or in what was said. */
  async list(query = ''): Promise<ChatSummary[]> {
    const wanted = query.trim().toLowerCase();
    const found: ChatSummary[] = [];
    for (const id of namesIn(this.#root).filter(isChatId)) {
      const hasLog = existsSync(this.#logPath(id));
      if (!hasLog && !this.details(id).get('draft')) continue;
      const updatedAt = statSync(hasLog ? this.#logPath(id) : this.#folder(id)).mtimeMs;
      const title = await this.title(id);
      const has = (text: string) => text.toLowerCase().includes(wanted);
      if (has(title) || (await this.#said(id)).some(has)) found.push({ id, title, updatedAt });
    }
    return found.toSorted((a, b) => b.updatedAt - a.updatedAt);
  }

  /** The name that the user gave the chat, or else the start of its first message. */
  async title(id: string): Promise<string> {
    const known = this.details(id).get('title');
    if (known) return known;
    const first = (await this.#said(id)).find((text) => text.trim());
    if (first) this.details(id).set('title', asTitle(first));
    const draft = this.details(id).get('draft');
    return asTitle(first ?? (draft ? `Draft: ${draft}` : 'New chat'));
  }

  /** A new chat with the events before number `n`, copied as they are. Returns its id. */
  fork(id: string, n: number): string {
    const copy = randomUUID();
    const events = new Log(this.#logPath(id)).readNew().filter((event) => event.n < n);
    for (const name of FORKED_FOLDERS) {
      const source = join(this.#folder(id), name);
      if (existsSync(source)) cpSync(source, join(this.#folder(copy), name), { recursive: true });
    }
    writePrivateFile(this.#logPath(copy), events.map((event) => `${JSON.stringify(event)}\n`).join(''));
    return copy;
  }

  delete(id: string): void {
    rmSync(this.#folder(id), { recursive: true, force: true });
  }

  async #said(id: string): Promise<string[]> {
    const path = this.#logPath(id);
    const lines = existsSync(path) ? (await readFile(path, 'utf8')).split('\n') : [];
    return lines
      .filter((line) => /^\{"type":"(user|assistant)"/.test(line))
      .flatMap((line) => wordsIn(parseEvent(line)));
  }

  #logPath(id: string): string {
    return join(this.#folder(id), LOG_FILE);
  }

  #folder(id: string): string {
    if (!isChatId(id)) throw new Error(`There is no chat ${JSON.stringify(id)}.`);
    return join(this.#root, id);
  }
}

const asTitle = (text: string) => clip(text.trim().replace(/\s+/g, ' '), LONGEST_TITLE);
const isChatId = (id: string) => /^[0-9a-f-]{36}$/.test(id);

function wordsIn(event: Logged | null): string[] {
  if (event?.type === 'user') return [event.text];
  return event?.type === 'assistant' ? event.content.flatMap((block) => (block.type === 'text' ? block.text : [])) : [];
}
