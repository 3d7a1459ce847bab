import type { StoredContent } from '../../protocol/items';
import type { Blobs } from '../../storage/blobs';
import { head, tail } from '../../text/clip';
import { count } from '../../text/count';
import type { Redactor } from '../../text/redactor';
import type { Content, ToolResult } from '../tool';
import type { Workers } from '../workers/workers';
import { acceptDocument, acceptImage } from './media';
import { preview } from './preview';
import { ResultStore } from './store';

/** In characters. The reasons for these are in docs/context.md. */
export const BUDGET = { result: 60_000, round: 150_000, alwaysFits: 5_000, stored: 50_000_000 };

/** Makes content acceptable to the API before it enters the log, since a later repair would be an edit of history. */
export class ResultShaper {
  #spent = 0;

  constructor(
    private readonly chat: { folder: string; blobs: Blobs },
    private readonly services: { redactor: Redactor; workers: Workers },
  ) {}

  /** All results that one shaper is given share the budget of a round. */
  async shape({ content, isError }: ToolResult, limit = BUDGET.result): Promise<StoredContent[]> {
    const blocks: StoredContent[] = [];
    for (const block of content) blocks.push(await this.store(block));
    const text = this.#withinBudget(
      blocks.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n'),
      limit,
    );
    const media = blocks.filter((block) => block.type !== 'text');
    // The API takes only text in an error.
    if (isError) return [{ type: 'text', text: text.trim() || 'The tool failed without saying why.' }];
    return text.trim() ? [{ type: 'text', text }, ...media] : media;
  }

  async store(block: Content): Promise<StoredContent> {
    if (block.type === 'text') return { type: 'text', text: this.services.redactor.mask(block.text).toWellFormed() };
    const media =
      block.type === 'image' ? await acceptImage(block.data, this.services.workers) : acceptDocument(block.data);
    if ('problem' in media) return { type: 'text', text: `[The ${block.type} was left out: ${media.problem}.]` };
    return { type: block.type, mediaType: media.mediaType, blob: this.chat.blobs.put(media.data) };
  }

  #withinBudget(text: string, limit: number): string {
    const leftInRound = Math.max(Math.max(BUDGET.round, limit) - this.#spent, BUDGET.alwaysFits);
    const fitted = text.length <= Math.min(limit, leftInRound) ? text : this.#setAside(text);
    this.#spent += fitted.length;
    return fitted;
  }

  #setAside(text: string): string {
    const store = new ResultStore(this.chat.folder);
    if (text.length <= BUDGET.stored) return preview(text, store.put(text));
    const cut = `[${count(text.length - BUDGET.stored, 'character')} were cut from the middle, and are not stored.]`;
    const kept = `${head(text, BUDGET.stored / 2)}\n${cut}\n${tail(text, BUDGET.stored / 2)}`;
    return `${preview(kept, store.put(kept))}\n${cut}`;
  }
}
