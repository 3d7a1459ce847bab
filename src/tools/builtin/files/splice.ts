import { head, tail } from '../../../text/clip';

const MERGE_PATIENCE_MS = 2_000;

/** Puts `text` in place of the characters from `start` up to `end`. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

export function applySplice(original: string, { start, end, text }: Splice): string {
  return original.slice(0, start) + text + original.slice(end);
}

/** The smallest splice from one text to another that splits no surrogate pair and no CRLF. */
export function spliceBetween(before: string, after: string): Splice {
  const shorter = Math.min(before.length, after.length);
  let same = 0;
  while (same < shorter && before[same] === after[same]) same++;
  const start = head(before, same).replace(/\r$/, '').length;
  same = 0;
  while (same < shorter - start && before.at(-1 - same) === after.at(-1 - same)) same++;
  const kept = tail(before, same).replace(/^\n/, '').length;
  return { start, end: before.length - kept, text: after.slice(start, after.length - kept) };
}

/** Makes the change from `before` to `after` in `current`. Undefined if `current` has its own changes on those lines. */
export async function carryOver(before: string, after: string, current: string): Promise<string | undefined> {
  if (current === before || current === after) return after;
  const splices = [...(await changedLines(before, after)), ...(await changedLines(before, current))];
  splices.sort((a, b) => a.start - b.start || b.end - a.end);
  const collide = splices.some((splice, index) => index > 0 && !areApart(splices[index - 1]!, splice));
  return collide ? undefined : splices.reduceRight(applySplice, before);
}

async function changedLines(before: string, after: string): Promise<Splice[]> {
  const { diffLines } = await import('diff');
  const runs = diffLines(before, after, { timeout: MERGE_PATIENCE_MS });
  if (!runs) return [{ start: 0, end: before.length, text: after }];
  const splices: Splice[] = [];
  let position = 0;
  for (const { added, removed, value } of runs) {
    const end = added ? position : position + value.length;
    if (added || removed) {
      const earlier = splices.at(-1)?.end === position ? splices.pop()! : { start: position, text: '' };
      splices.push({ start: earlier.start, end, text: earlier.text + (added ? value : '') });
    }
    position = end;
  }
  return splices;
}

/** Changes may touch if their order is plain, which it is not for two insertions, and if no lines run together. */
function areApart(first: Splice, second: Splice): boolean {
  if (first.end !== second.start) return first.end < second.start;
  return first.start < first.end && (first.text === '' || first.text.endsWith('\n'));
}
