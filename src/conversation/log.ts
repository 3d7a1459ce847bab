import { appendFileSync, closeSync, openSync, readSync, statSync, truncateSync } from 'node:fs';
import { dirname } from 'node:path';
import { makePrivateFolder, OWNER_ONLY } from '../storage/private-files';
import { FORMAT_VERSION, REQUIRED_FIELDS, type ChatEvent, type Logged } from './events';

/** A chat's append-only file of events, one JSON object a line. Writes are synchronous, so they precede what they announce. */
export class Log {
  #bytes = 0;
  #last = -1;
  #endsMidLine = false;

  constructor(private readonly path: string) {}

  /** The events that this object has not seen yet: at first all, later those of other windows. */
  readNew(): Logged[] {
    const unread = Buffer.alloc(Math.max(0, this.#size() - this.#bytes));
    if (unread.length === 0) return [];
    const file = openSync(this.path, 'r');
    try {
      readSync(file, unread, { position: this.#bytes });
    } finally {
      closeSync(file);
    }
    const text = new TextDecoder().decode(unread);
    const events = text.split('\n').flatMap((line) => this.#accept(line) ?? []);
    this.#bytes += unread.length;
    this.#endsMidLine = !text.endsWith('\n');
    return events;
  }

  /** Returns the event as a later reader will find it, so a chat is the same before and after a reload. */
  append(event: ChatEvent): Logged {
    if (this.#last < 0 && event.type !== 'chat') {
      makePrivateFolder(dirname(this.path));
      this.append({ type: 'chat', version: FORMAT_VERSION });
    }
    const json = JSON.stringify({ ...event, n: this.#last + 1, at: Date.now() }, wellFormed);
    const line = Buffer.from(`${this.#endsMidLine ? '\n' : ''}${json}\n`);
    this.#expectSize(this.#bytes);
    this.#write(line);
    this.#expectSize(this.#bytes + line.length);
    this.#bytes += line.length;
    this.#endsMidLine = false;
    return this.#accept(json)!;
  }

  /** A full disk takes part of a line. Left there, that would pass for another window's writing. */
  #write(line: Buffer): void {
    try {
      appendFileSync(this.path, line, { mode: OWNER_ONLY });
    } catch (error) {
      if (this.#size() > this.#bytes) truncateSync(this.path, this.#bytes);
      throw error;
    }
  }

  /** Passes over a torn line, and the second of two events that two windows wrote at the same moment. */
  #accept(line: string): Logged | undefined {
    const event = parseEvent(line);
    if (!event || !(event.n > this.#last)) return undefined;
    if (event.type === 'chat' && event.version > FORMAT_VERSION) {
      throw new Error('This chat was saved by a later release of Patchbay. Update Patchbay to open it.');
    }
    this.#last = event.n;
    return event;
  }

  #expectSize(bytes: number): void {
    if (this.#size() !== bytes) throw new Error('This chat was continued in another window, so it stopped here.');
  }

  #size(): number {
    return statSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
  }
}

export function parseEvent(line: string): Logged | null {
  try {
    const event = JSON.parse(line) as Logged;
    return REQUIRED_FIELDS[event.type].every((field) => field in event) ? event : null;
  } catch {
    return null;
  }
}

/** The API refuses a whole request for half a surrogate pair. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === 'string' ? value.toWellFormed() : value;
}
