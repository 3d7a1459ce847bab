import { clip, head, tail } from '../../text/clip';
import { count } from '../../text/count';
import { isJsonObject } from '../tool';

const OUTLINE = { characters: 1_200, depth: 5, keys: 40, samples: 50 };

/** What Claude gets in place of a text that is too big: its shape, its two ends, and what is missing. */
export function preview(text: string, handle: string): string {
  const shape = outlineOfJson(text);
  const characters = Math.min(shape ? 800 : 4_500, text.length / 2);
  const [start, end] = [head(text, (characters * 2) / 3), tail(text, Math.floor(characters / 3))];
  return [
    `This result has ${count(text.length, 'character')}, too many to show. It is stored as ${handle}. Do not answer from this preview: load read_result to page, grep or query it.`,
    ...(shape ? [`JSON shape: ${shape}`] : []),
    start,
    `[… ${count(text.length - start.length - end.length, 'character')} missing, from offset ${start.length} …]`,
    end,
  ].join('\n');
}

function outlineOfJson(text: string): string | undefined {
  try {
    return clip(outline([JSON.parse(text)], OUTLINE.depth), OUTLINE.characters);
  } catch {
    return undefined;
  }
}

/** One type for all of `values`, which stand at the same place in their parents. */
function outline(values: unknown[], depth: number): string {
  const lists = values.filter((value) => Array.isArray(value)) as unknown[][];
  const objects = values.filter(isJsonObject);
  const kinds = new Set(
    values.flatMap((value) => (value === null ? 'null' : typeof value === 'object' ? [] : typeof value)) as string[],
  );
  if (lists.length > 0) {
    const items = lists.flatMap((list) => list.slice(0, OUTLINE.samples)).slice(0, OUTLINE.samples);
    kinds.add(`[${depth > 0 ? outline(items, depth - 1) : '…'}]${lists.length === 1 ? `×${lists[0]!.length}` : ''}`);
  }
  if (objects.length > 0) {
    const keys = [...new Set(objects.flatMap((object) => Object.keys(object)))];
    const field = (key: string) =>
      `${key}: ${outline(
        objects.flatMap((object) => (key in object ? [object[key]] : [])),
        depth - 1,
      )}`;
    const shown = depth > 0 ? keys.slice(0, OUTLINE.keys) : [];
    const more = keys.length > shown.length ? [`… ${count(keys.length, 'key')} in all`] : [];
    kinds.add(`{${[...shown.map(field), ...more].join(', ')}}`);
  }
  return [...kinds].join('|');
}
