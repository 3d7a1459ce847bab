import { EventEmitter } from 'node:events';
import { clip } from '../text/clip';
import type { Redactor } from '../text/redactor';

const LINES_KEPT = 500;
const LONGEST_LINE = 2_000;
const LINES_A_SECOND = 1_000;

/** The latest of what a server wrote and what happened to it, with secrets masked. */
export class ServerLog extends EventEmitter<{ line: [string] }> {
  readonly #lines: string[] = [];
  #second = { since: 0, lines: 0 };

  constructor(private readonly redactor: Redactor) {
    super();
  }

  get text(): string {
    return this.#lines.join('\n');
  }

  /** Returns the line as it was kept. */
  add(text: string): string {
    const line = clip(this.redactor.mask(text), LONGEST_LINE);
    if (this.#lines.push(line) > LINES_KEPT) this.#lines.shift();
    this.#pass(line);
    return line;
  }

  /** A flood must not swamp whatever shows the log. */
  #pass(line: string): void {
    if (Date.now() - this.#second.since >= 1_000) this.#second = { since: Date.now(), lines: 0 };
    const surplus = ++this.#second.lines - LINES_A_SECOND;
    if (surplus <= 0) this.emit('line', line);
    else if (surplus === 1) this.emit('line', `Over ${LINES_A_SECOND} lines came in one second. The rest are skipped.`);
  }
}
