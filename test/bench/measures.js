// Units and summaries that the figures share.
import { getTokenizer } from '@anthropic-ai/tokenizer';
import { loadedTools, messageBlocks, referencesIn } from '../support/fake-api/prompt.js';

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * values.length)];
export const median = (values) => percentile(values, 0.5);

export const number = (value) => value.toLocaleString('en-US');
export const ms = (value) => value.toFixed(value < 100 ? 1 : 0);
export const mebibytes = (bytes) => (bytes / 2 ** 20).toFixed(1);

/** The outcomes of `amount` runs of `work`, one after another. */
export async function repeat(amount, work) {
  const outcomes = [];
  for (let run = 0; run < amount; run++) outcomes.push(await work(run));
  return outcomes;
}

export async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** What the API adds for each of Anthropic's own schemas, which a request only names. */
const HIDDEN_TOKENS = { bash_20250124: 325, text_editor_20250728: 700 };

let tokenizer;

/** The tokens of a request that the model reads: `system`, the messages, and the tools that are loaded or referred to. */
export function contextTokens(body) {
  const { system, messages } = body;
  const referred = new Set(messageBlocks(messages).flatMap(({ block }) => referencesIn(block)));
  const tools = [...loadedTools(body), ...body.tools.filter(({ name }) => referred.has(name))];
  const hidden = tools.reduce((sum, { type }) => sum + (HIDDEN_TOKENS[type] ?? 0), 0);
  tokenizer ??= getTokenizer();
  return hidden + tokenizer.encode(JSON.stringify({ system, tools, messages }).normalize('NFKC'), 'all').length;
}
