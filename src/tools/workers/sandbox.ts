import { describeError } from '../../text/errors';
import type { FromScript, HostReply, HostRequest, ScriptJob } from './script-worker';
import type { Workers } from './workers';

export const SCRIPT_LIMITS = {
  seconds: 30,
  memoryBytes: 256 * 2 ** 20,
  logCharacters: 1_000_000,
  requests: 1_000,
  readCharacters: 100_000_000,
};

export interface ScriptOutcome {
  /** What it logged, then what it returned or why it failed. */
  text: string;
  failed: boolean;
}

/** Runs JavaScript in QuickJS, where it can reach nothing but `serve`. Time spent waiting for that does not count. */
export async function runInSandbox(
  workers: Workers,
  code: string,
  serve: (request: HostRequest) => Promise<string>,
  signal: AbortSignal,
  limits = SCRIPT_LIMITS,
): Promise<ScriptOutcome> {
  const worker = workers.start('script', { code, memoryBytes: limits.memoryBytes } satisfies ScriptJob);
  let log = '';
  let fail = (_why: string) => {};
  const clock = new Clock(limits.seconds * 1000, () => fail(`It computed for more than ${limits.seconds} seconds.`));
  const stop = () => fail('It was stopped.');
  const ended = new Promise<ScriptOutcome>((end) => {
    fail = (text) => end({ text, failed: true });
    let unanswered = 0;
    let read = 0;
    const reply = (answer: HostReply) => {
      read += answer.text.length;
      if (answer.id > limits.requests || read > limits.readCharacters) return fail('It read too much.');
      unanswered--;
      clock.work();
      worker.postMessage(answer);
    };
    worker.on('error', (error) => fail(describeError(error)));
    worker.on('message', (message: FromScript) => {
      if (message.type === 'end') return end(message);
      if (message.type === 'log') {
        log += `${message.text}\n`;
        if (log.length > limits.logCharacters) fail('It logged too much.');
      } else if (message.type === 'request') {
        unanswered++;
        const { id, request } = message;
        serve(request).then(
          (text) => reply({ id, text, failed: false }),
          (error: unknown) => reply({ id, text: describeError(error), failed: true }),
        );
      } else if (clock.rest() && unanswered === 0) fail('It waits for a promise that nothing will settle.');
    });
  });
  signal.addEventListener('abort', stop);
  clock.work();
  const { text, failed } = await ended;
  clock.dispose();
  signal.removeEventListener('abort', stop);
  worker.removeAllListeners('message');
  void worker.terminate();
  return { text: log + text, failed };
}

/** Counts down only while the script has work to do. */
class Clock {
  #jobs = 0;
  #since = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private leftMs: number,
    private readonly expired: () => void,
  ) {}

  work(): void {
    if (this.#jobs++ > 0) return;
    this.#since = performance.now();
    this.#timer = setTimeout(this.expired, this.leftMs).unref();
  }

  /** Says whether that was the last job. */
  rest(): boolean {
    if (--this.#jobs > 0) return false;
    this.leftMs -= performance.now() - this.#since;
    this.dispose();
    return true;
  }

  dispose(): void {
    clearTimeout(this.#timer);
  }
}
