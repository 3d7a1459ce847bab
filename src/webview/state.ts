import { signal } from '@preact/signals';
import type { Item, ReplyItem } from '../protocol/items';
import type { Activity, Setup, Update } from '../protocol/updates';

export const items = signal<Item[]>([]);
export const streaming = signal<ReplyItem[]>([]);
export const progress = signal<Record<string, string>>({});
export const activity = signal<Activity>({ running: false, questions: [] });
export const setup = signal<Setup>();
/** Why the last intent failed. */
export const failure = signal<string>();

export function apply(update: Update): void {
  switch (update.type) {
    case 'chat':
      items.value = update.items;
      streaming.value = update.streaming;
      activity.value = update.activity;
      progress.value = {};
      return;
    case 'item':
      items.value = items.value.toSpliced(update.index, 1, update.item);
      return;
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
      return;
    case 'setup':
      setup.value = update.setup;
  }
}
