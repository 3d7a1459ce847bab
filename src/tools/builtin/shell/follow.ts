import type { RunContext } from '../../tool';
import type { Job } from './job';

const REFRESH_MS = 200;
const SHOWN_CHARACTERS = 4_000;
/** A timer set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Shows a job's output on the card until it ends, the time is up or the user presses Stop. */
export async function follow(
  job: Job,
  seconds: number,
  { signal, progress }: RunContext,
): Promise<'ended' | 'late' | 'stopped'> {
  let shown = '';
  const refresh = setInterval(() => {
    const latest = job.latest(SHOWN_CHARACTERS);
    if (latest !== shown) progress((shown = latest));
  }, REFRESH_MS);
  const done = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise((resolve, reject) => {
      job.ended.then(() => resolve('ended'), reject);
      timer = setTimeout(resolve, Math.min(seconds * 1000, LONGEST_TIMER_MS), 'late');
      signal.addEventListener('abort', () => resolve('stopped'), { signal: done.signal });
    });
  } finally {
    clearInterval(refresh);
    clearTimeout(timer);
    done.abort();
  }
}

/** Output, with a remark of ours below it. */
export function withRemark(output: string, remark: string): string {
  return `${output.trimEnd()}\n[${remark}]`.replace(/^\n/, '');
}
