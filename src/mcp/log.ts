import { EventEmitter } from 'node:events';
import { clip } from '../text/clip';
import type { Redactor } from '../text/redactor';

const LINES_KEPT = 500;
const LONGEST_LINE = 2_000;

/** The latest of what a server wrote and what happened to it, with secrets masked. */
export class ServerLog extends EventEmitter<{ line: [string] }> {
  readonly #lines: string[] = [];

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
    this.emit('line', line);
    return line;
  }
}
