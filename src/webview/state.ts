import { signal } from '@preact/signals';
import type { ReplyItem, ToolChoice } from '../protocol/items';
import type { Meter } from '../protocol/meter';
import {
  PAGE_LENGTH,
  type Activity,
  type Chip,
  type Page,
  type Setup,
  type Summary,
  type Update,
} from '../protocol/updates';

export const chatId = signal('');
/** The end of the transcript. The rest stays in the extension until the reader asks for it. */
export const page = signal<Page>({ start: 0, summaries: [] });
export const streaming = signal<ReplyItem[]>([]);
export const progress = signal<Record<string, string>>({});
export const activity = signal<Activity>({ running: false, questions: [] });
export const meter = signal<Meter>();
export const setup = signal<Setup>();
export const draft = signal('');
export const chips = signal<Chip[]>([]);
export const toolChoice = signal<ToolChoice>('auto');
/** Whether the reader is at the bottom, so that the view may move with new output. */
export const following = signal(true);
/** Counts the requests to put the cursor in the composer. */
export const focusRequests = signal(0);
/** Why the last intent failed. */
export const failure = signal<string>();

export function apply(update: Update): void {
  switch (update.type) {
    case 'chat':
      chatId.value = update.id;
      page.value = { start: update.start, summaries: update.summaries };
      streaming.value = update.streaming;
      activity.value = update.activity;
      progress.value = {};
      following.value = true;
      toolChoice.value = 'auto';
      failure.value = undefined;
      return;
    case 'summary':
      return place(update.index, update.summary);
    case 'delta': {
      const text = (streaming.value[update.index]?.text ?? '') + update.text;
      streaming.value = streaming.value.toSpliced(update.index, 1, { kind: update.kind, text });
      return;
    }
    case 'stream-ended':
      streaming.value = [];
      return;
    case 'progress':
      progress.value = { ...progress.value, [update.callId]: update.text };
      return;
    case 'activity':
      activity.value = update.activity;
      if (!update.activity.running) progress.value = {};
      return;
    case 'meter':
      meter.value = update.meter;
      return;
    case 'setup':
      setup.value = update.setup;
      return;
    case 'draft':
      draft.value = update.text;
      return;
    case 'chips':
      chips.value = update.chips;
      return;
    case 'focus':
      focusRequests.value++;
  }
}

function place(index: number, summary: Summary): void {
  const { start, summaries } = page.value;
  if (index < start) return;
  const placed = summaries.toSpliced(index - start, 1, summary);
  // Nobody is reading the top while the view follows the bottom, so it can go.
  const dropped = following.value && placed.length > 4 * PAGE_LENGTH ? placed.length - 3 * PAGE_LENGTH : 0;
  page.value = { start: start + dropped, summaries: placed.slice(dropped) };
}
