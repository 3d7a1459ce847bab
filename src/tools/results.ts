import { imageMeta } from 'image-meta';
import type { StoredContent } from '../protocol/items';
import type { Blobs } from '../storage/blobs';
import { head, tail } from '../text/clip';
import { count } from '../text/count';
import type { Redactor } from '../text/redactor';
import type { Content, ToolResult } from './tool';

const RESULT_CHARACTERS = 60_000;
const LONGEST_IMAGE_SIDE = 2_000;
const LARGEST_IMAGE = 3_750_000;
const IMAGE_TYPES: Record<string, string> = {
  png: 'image/png',
  jpg: 'image/jpeg',
  gif: 'image/gif',
  webp: 'image/webp',
};

/** Makes content acceptable to the API before it enters the log, since a later repair would be an edit of history. */
export class ResultShaper {
  constructor(
    private readonly blobs: Blobs,
    private readonly redactor: Redactor,
  ) {}

  async shape({ content, isError }: ToolResult): Promise<StoredContent[]> {
    const blocks = await Promise.all(content.map((block) => this.store(block)));
    const text = blocks.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
    const media = blocks.filter((block) => block.type !== 'text');
    // The API takes only text in an error.
    if (isError) return [{ type: 'text', text: withinBudget(text).trim() || 'The tool failed without saying why.' }];
    return text.trim() ? [{ type: 'text', text: withinBudget(text) }, ...media] : media;
  }

  async store(block: Content): Promise<StoredContent> {
    if (block.type === 'text') return { type: 'text', text: this.redactor.mask(block.text) };
    const mediaType = acceptedImageType(block.data);
    if (!mediaType)
      return { type: 'text', text: '[An image was left out: it is too large, or not a PNG, JPEG, GIF or WebP.]' };
    return { type: 'image', mediaType, blob: this.blobs.put(block.data) };
  }
}

function withinBudget(text: string): string {
  if (text.length <= RESULT_CHARACTERS) return text;
  const [start, end] = [head(text, RESULT_CHARACTERS * 0.8), tail(text, RESULT_CHARACTERS * 0.2)];
  const missing = count(text.length - start.length - end.length, 'character');
  return `${start}\n[${missing} are missing here. Ask the tool for less to see them.]\n${end}`;
}

function acceptedImageType(data: Uint8Array): string | undefined {
  try {
    const { type = '', width, height } = imageMeta(data);
    return Math.max(width, height) <= LONGEST_IMAGE_SIDE && data.length <= LARGEST_IMAGE
      ? IMAGE_TYPES[type]
      : undefined;
  } catch {
    return undefined;
  }
}
