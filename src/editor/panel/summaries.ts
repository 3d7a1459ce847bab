import type { CallItem, Item, StoredContent } from '../../protocol/items';
import { labelOf } from '../../protocol/labels';
import { PAGE_LENGTH, type Page, type StoredMedia, type Summary } from '../../protocol/updates';
import { clip } from '../../text/clip';

const LONGEST_SUBJECT = 120;
const MOST_IMAGES = 8;

/** The items just before position `end`. */
export function pageBefore(items: readonly Item[], end = items.length): Page {
  const start = Math.max(0, end - PAGE_LENGTH);
  return { start, summaries: items.slice(start, end).map(summarise) };
}

export function summarise(item: Item): Summary {
  if (item.kind === 'user') {
    const attachments = (item.attachments ?? []).map(({ label, content }) => ({ label, image: imagesIn(content)[0] }));
    return { ...item, attachments };
  }
  if (item.kind !== 'call') return item;
  const { input: _, preview, result = [], ...call } = item;
  return {
    ...call,
    label: labelOf(item),
    subject: clip(subjectOf(item), LONGEST_SUBJECT).replace(/\s+/g, ' '),
    edited: preview?.kind === 'diff' && call.state === 'ok' && call.tool !== 'memory' ? preview.path : undefined,
    images: imagesIn(result).slice(0, MOST_IMAGES),
  };
}

function subjectOf({ input, preview }: CallItem): string {
  if (preview?.kind === 'command') return preview.text;
  const values: Record<string, unknown> = { ...(input as object) };
  const path = preview?.path ?? values.path;
  if (typeof path === 'string' && !values.pattern) return path.split(/[\\/]/).at(-1) || path;
  const words = [values.pattern, ...Object.values(values)].flat().find((value) => typeof value === 'string');
  return words ?? '';
}

function imagesIn(content: StoredContent[]): StoredMedia[] {
  return content.filter((block): block is StoredMedia => block.type === 'image');
}
