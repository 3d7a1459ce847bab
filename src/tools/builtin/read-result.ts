import { head } from '../../text/clip';
import { BUDGET } from '../results/shaper';
import { ResultStore } from '../results/store';
import { BUILTIN, textResult, ToolError, type Tool } from '../tool';
import { runInSandbox } from '../workers/sandbox';
import type { Workers } from '../workers/workers';

type Input = { handle: string; offset?: number; length?: number; grep?: string; query?: string };

const PAGE = 20_000;
const LONGEST_PAGE = BUDGET.result - 200;

export function readResult(workers: Workers): Tool {
  return {
    name: 'read_result',
    description:
      'Reads a big tool result that was stored under a handle: a page of it, the matches of grep, or the value of query.',
    inputSchema: {
      type: 'object',
      properties: {
        handle: { type: 'string' },
        offset: { type: 'integer', minimum: 0 },
        length: { type: 'integer', minimum: 1, maximum: LONGEST_PAGE },
        grep: { type: 'string', description: 'A regular expression. Case is ignored.' },
        query: { type: 'string', description: 'A JavaScript expression on `data`, the parsed JSON or else the text.' },
      },
      required: ['handle'],
    },
    provider: BUILTIN,
    prepare: (input, chat) => ({
      effects: [],
      async run({ signal }) {
        const { handle, offset = 0, length = PAGE, grep, query } = input as Input;
        const text = new ResultStore(chat.folder).get(handle);
        const code = query
          ? `const data = await result(''); return (${query}\n) ?? 'undefined';`
          : grep && grepScript(grep);
        if (!code) return textResult(page(text, offset, length));
        // A pattern can take forever too, so both run in the sandbox.
        const outcome = await runInSandbox(workers, code, async ({ kind }) => (kind === 'result' ? text : ''), signal);
        if (outcome.failed) throw new ToolError(`It failed: ${outcome.text}`);
        return textResult(outcome.text);
      },
    }),
  };
}

function page(text: string, offset: number, length: number): string {
  const part = head(text.slice(offset), length);
  const next = offset + part.length;
  return `${part}\n[${next < text.length ? `Next offset: ${next} of ${text.length}` : 'End of the result'}]`;
}

/** Each match with its offset and as much of its line as is useful, since a result may be a single line. */
const grepScript = (pattern: string) => String.raw`
  const text = await resultText('');
  const matches = [];
  let total = 0;
  for (const { index } of text.matchAll(new RegExp(${JSON.stringify(pattern)}, 'gim'))) {
    if (++total > 40) continue;
    const before = text.slice(Math.max(0, index - 100), index).split('\n').pop();
    matches.push('offset ' + (index - before.length) + ': ' + before + text.slice(index, index + 200).split('\n')[0]);
  }
  return [matches.length + ' of ' + total + ' matches', ...matches].join('\n');`;
