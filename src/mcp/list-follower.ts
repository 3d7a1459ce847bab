import { setTimeout as sleep } from 'node:timers/promises';

const PAUSE_MS = { first: 100, most: 10_000 };

/** Lists a server again after its change notices: one listing at a time, and ever more rarely while they keep coming. */
export class ListFollower {
  #isStale = false;
  #isBusy = true;

  constructor(
    private readonly list: () => Promise<void>,
    private readonly failed: (error: unknown) => void,
    private readonly stopped: AbortSignal,
  ) {}

  /** The first listing, which throws if it fails. */
  async start(): Promise<void> {
    await this.#list();
    // Servers add tools as soon as they know what their client can do.
    if (this.#isStale) await this.#list();
    void this.#catchUp();
  }

  changed(): void {
    this.#isStale = true;
    if (!this.#isBusy) void this.#catchUp();
  }

  async #catchUp(): Promise<void> {
    this.#isBusy = true;
    for (let pause = PAUSE_MS.first; this.#isStale; pause = Math.min(pause * 2, PAUSE_MS.most)) {
      await sleep(pause, undefined, { signal: this.stopped }).catch(() => {});
      if (this.stopped.aborted) return;
      await this.#list().catch(this.failed);
    }
    this.#isBusy = false;
  }

  #list(): Promise<void> {
    this.#isStale = false;
    return this.list();
  }
}
