/** What fits a side bar of the usual width. */
const LINE = /\S.{0,32}(?=\s|$)|\S+/g;
const MOST_LINES = 7;
/** The parts of a crash report that say where, not what. */
const TRACE = /^\s|^Node\.js v|^\W*$/;

/** A failure's reason as short lines, since those of a tree do not wrap. Of a program's output, the end tells most. */
export function gistOf(reason: string): string[] {
  const [headline = '', ...output] = reason.split('\n');
  const telling = output.filter((line) => !TRACE.test(line));
  const last = telling.findLast((line) => /error|exception/i.test(line)) ?? telling.at(-1) ?? '';
  return (`${headline}\n${last}`.match(LINE) ?? []).slice(0, MOST_LINES);
}
