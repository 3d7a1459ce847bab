import { describeError } from '../text/errors';
import type { Connection } from './connection';
import { SignInRequired, type Challenge } from './errors';
import { ListFollower } from './list-follower';
import type { ServerLog } from './log';

export type ServerState =
  | { name: 'starting' | 'idle' | 'running' }
  | { name: 'restarting' | 'failed'; reason: string }
  | { name: 'needs sign-in'; reason: string; challenge: Challenge };

export interface Supervised {
  readonly log: ServerLog;
  open(stopped: AbortSignal): Promise<Connection>;
  /** Brings what is known of the server up to date. A start is not done until this is. */
  list(connection: Connection, stopped: AbortSignal): Promise<void>;
  changed(): void;
}

interface Run {
  stop: AbortController;
  ready: Promise<Connection>;
  connection?: Connection;
}

const RESTART_DELAYS_MS = [250, 1_000, 4_000, 15_000];
/** A server that ran this long before it was lost is not in a crash loop. */
const STABLE_MS = 60_000;

/** Holds at most one connection to a server: opens it on demand, restores it after a crash, and closes it. */
export class Supervisor {
  state: ServerState = { name: 'starting' };
  #run: Run | undefined;
  #crashes = 0;
  #restart?: NodeJS.Timeout;
  readonly #retired = new Set<Connection>();

  /** `closing` is whatever has to end before the next process starts. */
  constructor(
    private readonly server: Supervised,
    private closing: Promise<unknown>,
  ) {}

  get connection(): Connection | undefined {
    return this.state.name === 'running' ? this.#run?.connection : undefined;
  }

  connect(): Promise<Connection> {
    if (this.#run) return this.#run.ready;
    clearTimeout(this.#restart);
    const run = { stop: new AbortController() } as Run;
    this.#run = run;
    run.ready = this.#start(run, this.closing);
    this.become({ name: 'starting' });
    return run.ready;
  }

  async stop(state: ServerState = { name: 'idle' }): Promise<void> {
    this.#crashes = 0;
    this.#end(state);
    await Promise.all([this.closing, ...[...this.#retired].map((connection) => connection.close())]);
  }

  /** The next request gets a new connection. Those under way on this one still get their answers. */
  retire(connection: Connection, state: ServerState = { name: 'idle' }): void {
    if (this.#run?.connection !== connection) return;
    this.#run.stop.abort(new Error('The connection was replaced.'));
    this.#run = undefined;
    this.#retired.add(connection);
    void connection.drained().then(async () => {
      await connection.close();
      this.#retired.delete(connection);
    });
    this.become(state);
  }

  /** The state that `error` leaves a server in. */
  failure(error: unknown): ServerState & { reason: string } {
    const reason = this.server.log.add(describeError(error));
    if (error instanceof SignInRequired) return { name: 'needs sign-in', reason, challenge: error.challenge };
    return { name: 'failed', reason };
  }

  become(state: ServerState): void {
    this.state = state;
    this.server.changed();
  }

  async #start(run: Run, earlier: Promise<unknown>): Promise<Connection> {
    const { signal } = run.stop;
    try {
      await earlier;
      const connection = (run.connection = await this.server.open(signal));
      const lists = new ListFollower(
        () => this.server.list(connection, signal),
        (error) => this.server.log.add(describeError(error)),
        signal,
      );
      connection.on('listChanged', () => lists.changed());
      await lists.start();
      signal.throwIfAborted();
      this.#watch(run, connection);
      this.become({ name: 'running' });
      return connection;
    } catch (error) {
      if (this.#run === run) this.#end(this.failure(error));
      throw error;
    }
  }

  #watch(run: Run, connection: Connection): void {
    const since = Date.now();
    connection.on('lost', (cause) => {
      if (this.#run !== run) return;
      if (Date.now() - since > STABLE_MS) this.#crashes = 0;
      this.#recover(this.failure(cause).reason);
    });
  }

  #recover(reason: string): void {
    const delay = RESTART_DELAYS_MS[this.#crashes++];
    this.#end({ name: delay === undefined ? 'failed' : 'restarting', reason });
    if (delay === undefined) return;
    const again = () => {
      if (this.state.name === 'failed') this.#recover(this.state.reason);
    };
    this.#restart = setTimeout(() => void this.connect().catch(again), delay);
  }

  #end(state: ServerState): void {
    clearTimeout(this.#restart);
    const run = this.#run;
    this.#run = undefined;
    run?.stop.abort(new Error('The server was stopped.'));
    const closed = run?.ready.catch(() => {}).then(() => run.connection?.close());
    this.closing = Promise.allSettled([this.closing, closed]).then(() => {});
    this.become(state);
  }
}
