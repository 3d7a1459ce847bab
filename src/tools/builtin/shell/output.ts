import { stripVTControlCharacters } from 'node:util';
import { head, tail } from '../../../text/clip';
import { count } from '../../../text/count';

const KEPT_AT_EACH_END = 500_000;

/** The start and the end of what a command prints, however much that is. */
export class Output {
  #start = '';
  #end: string[] = [];
  #endLength = 0;
  #total = 0;

  add(text: string): void {
    const fitting = this.#total === this.#start.length ? head(text, KEPT_AT_EACH_END - this.#total) : '';
    this.#total += text.length;
    this.#start += fitting;
    if (fitting.length === text.length) return;
    this.#end.push(text.slice(fitting.length));
    this.#endLength += text.length - fitting.length;
    if (this.#endLength > 4 * KEPT_AT_EACH_END) this.#trim();
  }

  get text(): string {
    const end = this.#trim();
    const missing = this.#total - this.#start.length - end.length;
    if (missing === 0) return stripVTControlCharacters(this.#start + end);
    // Said at the end too, which stays in sight when the result is cut further.
    const advice = `${count(missing, 'character')} from the middle were not kept. Send the output to a file to read it all.`;
    return stripVTControlCharacters(`${this.#start}\n[…]\n${end}\n[${advice}]`);
  }

  /** The last `length` characters. */
  latest(length: number): string {
    return stripVTControlCharacters(tail(tail(this.#start, length) + this.#trim(), length));
  }

  #trim(): string {
    const end = tail(this.#end.join(''), KEPT_AT_EACH_END);
    [this.#end, this.#endLength] = [[end], end.length];
    return end;
  }
}
