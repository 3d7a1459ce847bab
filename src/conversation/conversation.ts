import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import type { Item } from '../protocol/items';
import { Blobs } from '../storage/blobs';
import type { ChatEvent, Logged } from './events';
import { History } from './history';
import { Log } from './log';
import { Transcript } from './transcript';
import { Usage } from './usage';

export const LOG_FILE = 'log.jsonl';

/** A chat's folder: its log, and the folds of that log, kept up to date event by event. */
export class Conversation extends EventEmitter<{ item: [index: number, item: Item] }> {
  readonly history = new History();
  readonly transcript = new Transcript();
  readonly usage = new Usage();
  readonly blobs: Blobs;
  readonly #log: Log;

  constructor(
    readonly id: string,
    readonly folder: string,
  ) {
    super();
    this.blobs = new Blobs(join(folder, 'blobs'));
    this.#log = new Log(join(folder, LOG_FILE));
    this.catchUp();
  }

  /** Takes in what another window has appended. */
  catchUp(): void {
    for (const event of this.#log.readNew()) this.#apply(event);
  }

  append(event: ChatEvent): void {
    this.#apply(this.#log.append(event));
  }

  /** Tells Claude `text`, unless that is what it last heard on the topic. */
  tell(topic: string, text: string): void {
    if (this.history.told.get(topic) !== text.toWellFormed()) this.append({ type: 'note', topic, text });
  }

  #apply(event: Logged): void {
    this.history.apply(event);
    this.usage.apply(event);
    for (const index of this.transcript.apply(event)) this.emit('item', index, this.transcript.items[index]!);
  }
}
