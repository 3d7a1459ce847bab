import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 5;

/** `forEach` that lets the event loop run every few milliseconds. All extensions share that loop. */
export async function inSlices<T>(items: readonly T[], work: (item: T, index: number) => void): Promise<void> {
  let started = performance.now();
  for (const [index, item] of items.entries()) {
    work(item, index);
    if (performance.now() - started < SLICE_MS) continue;
    await setImmediate();
    started = performance.now();
  }
}
