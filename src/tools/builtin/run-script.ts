import { clip } from '../../text/clip';
import { ResultStore } from '../results/store';
import { BUILTIN, textResult, ToolError, type JsonObject, type RunContext, type Tool } from '../tool';
import { runInSandbox, SCRIPT_LIMITS } from '../workers/sandbox';
import type { Workers } from '../workers/workers';

const MOST_CALLS = 100;

export function runScript(workers: Workers, limits = SCRIPT_LIMITS): Tool {
  return {
    name: 'run_script',
    description: `Runs JavaScript that chains, loops over or filters many tool calls, so that you see only what it returns. The code is the body of an async function. It has no files, network or timers, only: await call(name, args), which gives a tool's result as parsed JSON or else text, and throws if the call fails; await result(handle) for a stored result; console.log. Calls run one at a time and are approved as usual. Limits: ${MOST_CALLS} calls, ${limits.seconds} s of computing.`,
    inputSchema: { type: 'object', properties: { code: { type: 'string' } }, required: ['code'] },
    provider: BUILTIN,
    prepare: ({ code }, chat) => ({
      effects: [],
      callsTools: true,
      async run(context) {
        const calls = new InnerCalls(context);
        const { text, failed } = await runInSandbox(
          workers,
          code as string,
          async (request) =>
            request.kind === 'call'
              ? calls.make(request.name, request.input)
              : new ResultStore(chat.folder).get(request.handle),
          context.signal,
          limits,
        );
        const unawaited = await calls.finish();
        if (failed)
          return new ToolError(`The script failed. ${text}\n${calls.report()}`, calls.made ? 'check-first' : 'changed')
            .result;
        return textResult(
          unawaited ? `${text}\nThe script returned without awaiting its calls. ${calls.report()}` : text,
        );
      },
    }),
  };
}

/** A script's calls, one at a time and in the order that it made them. */
class InnerCalls {
  made = 0;
  readonly #record: string[] = [];
  #queue: Promise<unknown> = Promise.resolve();
  #pending = 0;
  #finished = false;

  constructor(private readonly context: RunContext) {}

  async make(name: string, input: unknown): Promise<string> {
    if (name === 'run_script') throw new Error('A script cannot run a script.');
    if (++this.made > MOST_CALLS) throw new Error(`A script may make at most ${MOST_CALLS} calls.`);
    this.#pending++;
    const answer = this.#queue.then(() => this.#run(name, input as JsonObject)).finally(() => this.#pending--);
    this.#queue = answer.catch(() => {});
    return answer;
  }

  /** Drops the calls that have not begun, waits for the one that has, and says whether there were any. */
  async finish(): Promise<boolean> {
    this.#finished = true;
    const unawaited = this.#pending > 0;
    if (!this.context.signal.aborted) await this.#queue;
    return unawaited;
  }

  report(): string {
    return this.#record.length > 0 ? `Only these calls were made:\n${this.#record.join('\n')}` : 'No call was made.';
  }

  async #run(name: string, input: JsonObject): Promise<string> {
    if (this.#finished) return '';
    const call = `${name} ${clip(JSON.stringify(input), 120)}`;
    const line = this.#record.push(`${call}: outcome unknown`) - 1;
    const { content, isError } = await this.context.call(name, input);
    const text = content.map((block) => (block.type === 'text' ? block.text : `[${block.type}]`)).join('\n');
    this.#record[line] = `${call}: ${isError ? clip(text.replace(/\s+/g, ' '), 120) : 'ran'}`;
    if (isError) throw new Error(text);
    return text;
  }
}
