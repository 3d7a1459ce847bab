const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** Progress keeps a call alive for this many timeouts, or an hour if that is longer. */
const MOST_TIMEOUTS = 12;
const HOUR_SECONDS = 3_600;

/** A request's time limit. It starts again on progress, and stands still while the user is being asked. */
export class Deadline {
  readonly #expiry = new AbortController();
  readonly signal = this.#expiry.signal;
  #silence?: NodeJS.Timeout;
  #overall?: NodeJS.Timeout;
  #pauses = 0;
  #ended = false;

  constructor(private readonly seconds: number) {
    this.#start();
  }

  extend(): void {
    if (this.#pauses === 0 && !this.#ended) this.#silence?.refresh();
  }

  async pausedFor<T>(work: () => Promise<T>): Promise<T> {
    this.#pauses++;
    this.#stop();
    try {
      return await work();
    } finally {
      if (--this.#pauses === 0 && !this.#ended) this.#start();
    }
  }

  end(): void {
    this.#ended = true;
    this.#stop();
    this.#expiry.abort(new Error('The request has ended.'));
  }

  #start(): void {
    const overall = Math.max(HOUR_SECONDS, this.seconds * MOST_TIMEOUTS);
    this.#silence = this.#expireIn(this.seconds, `It gave no answer and no progress for ${this.seconds} s.`);
    this.#overall = this.#expireIn(overall, `It was still not done after ${overall} s.`);
  }

  #stop(): void {
    clearTimeout(this.#silence);
    clearTimeout(this.#overall);
  }

  #expireIn(seconds: number, why: string): NodeJS.Timeout {
    const expire = () => this.#expiry.abort(new Error(`${why} The entry's "timeout" sets this limit.`));
    return setTimeout(expire, Math.min(seconds * 1000, LONGEST_TIMER_MS));
  }
}

/** For the SDK, whose own timer cannot be paused or turned off. */
export const NO_TIMEOUT = LONGEST_TIMER_MS;
