import { hash, promptParts } from './prompt.js';
import { demand, demandFields } from './refusal.js';

const LOOKBACK = 20;

export function checkCacheMarks(body) {
  const parts = promptParts(body);
  const ttlOf = (mark) => mark.ttl ?? '5m';
  const marks = [...parts.map(({ block }) => block.cache_control), body.cache_control].filter(Boolean);
  for (const mark of marks) {
    demandFields('cache_control', mark, 'type! ttl');
    demand(mark.type === 'ephemeral' && ['5m', '1h'].includes(ttlOf(mark)), 'cache_control: unknown type or ttl');
  }
  demand(marks.length <= 4, `A maximum of 4 blocks with cache_control may be provided. Found ${marks.length}.`);
  demand(
    !/5m.*1h/.test(marks.map(ttlOf).join()),
    "a ttl='1h' cache_control block must not come after a ttl='5m' cache_control block",
  );
  const last = parts.at(-1).block.cache_control;
  demand(
    !last || !body.cache_control || ttlOf(last) === ttlOf(body.cache_control),
    "the top-level ttl must equal the last block's",
  );
}

/** Entries are written at cache marks, and found again from a mark up to 20 positions later. */
export class PromptCache {
  #entries = new Set();

  account(body, model) {
    const parts = promptParts(body);
    let [key, total, position] = [body.model, 0, 0];
    const points = parts.map(({ block, text, tokens, path }, i) => {
      const inRun = /^tool_(use|result)$/.test(block.type) && parts[i - 1]?.block.type === block.type;
      key = hash(key, text, path ? JSON.stringify([body.tool_choice, body.thinking, body.output_config]) : '');
      total += tokens;
      position += inRun ? 0 : 1;
      return { key, total, position, marked: block.cache_control || (body.cache_control && i === parts.length - 1) };
    });
    const marks = points.filter((point) => point.marked && point.total >= model.minimumCached);
    const reachable = (point) =>
      marks.some((mark) => point.total <= mark.total && mark.position - point.position <= LOOKBACK);
    const read = points.findLast((point) => this.#entries.has(point.key) && reachable(point))?.total ?? 0;
    const cached = marks.at(-1)?.total ?? 0;
    for (const mark of marks) this.#entries.add(mark.key);
    return { input_tokens: total - cached, cache_read_input_tokens: read, cache_creation_input_tokens: cached - read };
  }
}
