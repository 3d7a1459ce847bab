import type { Preview } from '../../../protocol/items';
import { applySplice, spliceBetween } from './splice';
import { lineAt } from './text-commands';

export type Diff = Extract<Preview, { kind: 'diff' }>;

const WHOLE_FILE_CHARACTERS = 4_000;
const CONTEXT_LINES = 5;
/** Bounds the context where lines are very long. */
const CONTEXT_CHARACTERS = 1_000;

/** A small file whole, and of a large one the changed lines with a few around them, since the log keeps it. */
export function diffPreview(path: string, before: string, after: string): Diff {
  if (before.length <= WHOLE_FILE_CHARACTERS) return { kind: 'diff', path, before, after };
  const { start, end } = spliceBetween(before, after);
  const leading = before.slice(Math.max(0, start - CONTEXT_CHARACTERS), start).split(/(?<=\n)/);
  const trailing = before.slice(end, end + CONTEXT_CHARACTERS).split(/(?<=\n)/);
  const from = start - leading.slice(-CONTEXT_LINES).join('').length;
  const rest = before.length - end - trailing.slice(0, CONTEXT_LINES).join('').length;
  const excerpt = (text: string) => text.slice(from, text.length - rest).toWellFormed();
  return { kind: 'diff', path, before: excerpt(before), after: excerpt(after), firstLine: lineAt(before, from) };
}

/** Sets an excerpt back into its file, if `text` still has that `side` of it in the same place. */
export function inWholeFile(diff: Diff, side: 'before' | 'after', text: string): Diff {
  const { firstLine, ...whole } = diff;
  if (firstLine === undefined) return diff;
  const linesAbove = text.split(/(?<=\n)/, firstLine - 1).join('');
  const start = text.indexOf(diff[side], linesAbove.length);
  if (start < 0 || lineAt(text, start) !== firstLine) return diff;
  const holding = (excerpt: string) => applySplice(text, { start, end: start + diff[side].length, text: excerpt });
  return { ...whole, before: holding(diff.before), after: holding(diff.after) };
}
