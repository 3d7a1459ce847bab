import { setTimeout as sleep } from 'node:timers/promises';
import type { CompleteRequestParams } from '@modelcontextprotocol/client';
import { digest } from '../storage/digest';
import { describeError } from '../text/errors';
import type { Content, Tool } from '../tools/tool';
import { untilAborted } from '../waiting/until-aborted';
import type { Caller } from './caller';
import { launchKey, optionsOf, type ServerConfig, type ServerEntry } from './config';
import type { Connection, PromptMessage } from './connection';
import { isAnswer, SessionExpired, SignInRequired, type Challenge } from './errors';
import type { RegistryHost } from './host';
import { ListCache } from './list-cache';
import type { Listing } from './listing';
import { ServerLog } from './log';
import { Account } from './oauth/account';
import { openPage } from './pages';
import { ServerTools, type Use } from './server-tools';
import { Supervisor, type ServerState } from './supervisor';

export type { ServerState };

/** One request may need a sign-in and then a wider scope. A server that asks for more will never be content. */
const MOST_SIGN_INS = 2;

/** One configured server: what it offers, known from the cache until it is needed, and the ways to use it. */
export class Server {
  /** The entry with its variables expanded. It holds secrets. */
  config?: ServerConfig;
  signedIn = false;
  readonly log: ServerLog;
  readonly #cache: ListCache;
  readonly #supervisor: Supervisor;
  readonly #tools = new ServerTools((caller, work) => this.#use(caller, work));
  readonly #disposed = new AbortController();
  readonly #unattended: Caller = { signal: this.#disposed.signal };
  #listing?: Listing;
  #account?: Account;
  #cacheKey = '';
  /** It has been used, so it may hold state and is left running. */
  #isKept = false;
  #loading: { since: number; done: Promise<void> };
  #signingIn?: Promise<void>;

  constructor(
    public entry: ServerEntry,
    private readonly host: RegistryHost,
    private readonly changed: () => void,
    predecessor: Promise<unknown>,
  ) {
    this.log = new ServerLog(host.redactor);
    this.#cache = new ListCache(host.storage, this.log);
    const open = (stopped: AbortSignal) => this.#open(stopped);
    const list = (connection: Connection, stopped: AbortSignal) => this.#list(connection, stopped);
    this.#supervisor = new Supervisor({ log: this.log, open, list, changed }, predecessor);
    this.#loading = { since: Date.now(), done: this.#load() };
  }

  get state(): ServerState {
    return this.#supervisor.state;
  }

  /** The tools that are switched on. They stay while the server is down, and a call tries to start it. */
  get tools(): readonly Tool[] {
    return this.#tools.all;
  }

  get listedTools(): Listing['tools'] {
    return this.#listing?.tools ?? [];
  }

  get resources(): Listing['resources'] {
    return this.#listing?.resources ?? [];
  }

  get templates(): Listing['templates'] {
    return this.#listing?.templates ?? [];
  }

  get prompts(): Listing['prompts'] {
    return this.#listing?.prompts ?? [];
  }

  get hasResources(): boolean {
    return this.#listing?.hasResources ?? false;
  }

  /** Takes an entry that launches the same thing, with other options. */
  configure(entry: ServerEntry): void {
    const isSame = digest(optionsOf(entry)) === digest(optionsOf(this.entry));
    this.entry = entry;
    if (!isSame) this.#show(this.#listing);
  }

  async start(): Promise<void> {
    await this.#use(this.#unattended, async () => {}).catch(() => {});
  }

  async stop(): Promise<void> {
    this.#isKept = false;
    await this.#supervisor.stop();
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  /** Lists the server afresh, starting it for that if need be. Resolves when it has answered or failed. */
  refresh(): Promise<void> {
    this.#loading = { since: Date.now(), done: this.#loading.done.then(() => this.#look()) };
    return this.#loading.done;
  }

  async settled(patienceMs: number): Promise<void> {
    const left = this.#loading.since + patienceMs - Date.now();
    if (left > 0) await Promise.race([this.#loading.done, sleep(left, undefined, { ref: false })]);
  }

  async signIn(): Promise<void> {
    await this.#authorize(this.state.name === 'needs sign-in' ? this.state.challenge : {});
    await this.#supervisor.stop();
    await this.refresh();
  }

  async signOut(): Promise<void> {
    await this.stop();
    await this.#account?.update(async () => undefined);
    this.#cache.delete(this.#cacheKey);
    this.#show(undefined);
    await this.refresh();
  }

  readResource(uri: string, caller = this.#unattended): Promise<Content[]> {
    return this.#use(caller, (connection) => connection.readResource(uri, caller));
  }

  getPrompt(name: string, args: Record<string, string> = {}, caller = this.#unattended): Promise<PromptMessage[]> {
    return this.#use(caller, (connection) => connection.getPrompt(name, args, caller));
  }

  complete(
    ref: CompleteRequestParams['ref'],
    argument: CompleteRequestParams['argument'],
    others: Record<string, string> = {},
  ): Promise<string[]> {
    const params = { ref, argument, context: { arguments: others } };
    return this.#use(this.#unattended, (connection) => connection.complete(params, this.#unattended));
  }

  rootsChanged(): void {
    this.#supervisor.connection?.rootsChanged();
  }

  async dispose(): Promise<void> {
    this.#disposed.abort(new Error('The server was removed.'));
    await this.stop();
  }

  async #load(): Promise<void> {
    try {
      await this.#resolve();
      const cached = this.#cache.get(this.#cacheKey);
      if (!cached) return await this.#look();
      this.#show(cached);
      if (!this.#isKept) this.#supervisor.become({ name: 'idle' });
    } catch (error) {
      this.#supervisor.become(this.#supervisor.failure(error));
    }
  }

  async #resolve(): Promise<ServerConfig> {
    const { entry, host } = this;
    const config = (this.config = await host.resolve(entry));
    const usesOAuth =
      'url' in config && !Object.keys(config.headers ?? {}).some((name) => /^authorization$/i.test(name));
    this.#account = usesOAuth ? new Account(entry, config, host) : undefined;
    const credentials = await this.#account?.read();
    this.signedIn = credentials?.tokens !== undefined;
    this.#cacheKey = digest([launchKey({ ...entry, value: config }), credentials?.id]);
    return config;
  }

  async #look(): Promise<void> {
    const running = this.#supervisor.connection;
    try {
      await this.#request(this.#unattended, async (connection) => {
        if (connection === running) await this.#list(connection, this.#disposed.signal);
      });
      if (!this.#isKept) await this.#supervisor.stop();
    } catch (error) {
      if (!running || running !== this.#supervisor.connection) return;
      // A server that answers with an error is alive, and may hold state or be busy with a call.
      if (isAnswer(error)) this.log.add(`Its lists could not be had: ${describeError(error)}`);
      else await this.#supervisor.stop(this.#supervisor.failure(error));
    }
  }

  async #open(stopped: AbortSignal): Promise<Connection> {
    const [config, { Connection }] = await Promise.all([this.#resolve(), import('./connection')]);
    const { host, log } = this;
    const { name, folder } = this.entry;
    const timeout = () => optionsOf(this.entry).timeout;
    const known = { account: this.#account, era: this.#listing?.era };
    return Connection.open({ name, config, folder, env: host.env, host, log, timeout, ...known }, stopped);
  }

  async #list(connection: Connection, stopped: AbortSignal): Promise<void> {
    const listing = await connection.list(stopped);
    this.#show(listing);
    this.#cache.set(this.#cacheKey, listing);
  }

  #show(listing: Listing | undefined): void {
    this.#tools.update(this.entry, this.config, listing);
    this.#listing = listing;
    this.changed();
  }

  readonly #use: Use = (caller, work) => {
    this.#isKept = true;
    return this.#request(caller, work);
  };

  /** Sends a request again only after a refusal that shows that it did not run. */
  async #request<T>(caller: Caller, work: (connection: Connection) => Promise<T>): Promise<T> {
    const supervisor = this.#supervisor;
    for (let renewals = 0, signIns = 0; ;) {
      this.#disposed.signal.throwIfAborted();
      let connection: Connection | undefined;
      try {
        connection = await untilAborted(supervisor.connect(), caller.signal);
        return await work(connection);
      } catch (error) {
        if (error instanceof SignInRequired) {
          if (connection && !error.challenge.stepUp) supervisor.retire(connection, supervisor.failure(error));
          if (!caller.chat || ++signIns > MOST_SIGN_INS) throw error;
          await this.#authorize(error.challenge, caller).catch((cause: unknown) => {
            throw Object.assign(error, { cause });
          });
        } else if (!(error instanceof SessionExpired) || ++renewals > 1) throw error;
        if (connection) supervisor.retire(connection);
      }
    }
  }

  /** Requests that are refused together share one sign-in. */
  #authorize(challenge: Challenge, caller?: Caller): Promise<void> {
    const server = this.entry.name;
    const visit = async (url: string) => {
      const message = challenge.stepUp ? `Grant ${server} more access.` : `Sign in to ${server}.`;
      if (!(await openPage(this.host, { server, message, url }, caller))) throw new Error('The user declined.');
    };
    const run = async () => {
      const [{ signIn }] = await Promise.all([import('./oauth/sign-in'), this.#resolve()]);
      const account = this.#account;
      if (!account) throw new Error('Only a remote server without an Authorization header can be signed in to.');
      const signal = AbortSignal.any([this.#disposed.signal, (caller ?? this.#unattended).signal]);
      await signIn({ server, account, challenge, host: this.host.oauth, visit, signal });
    };
    return (this.#signingIn ??= run().finally(() => (this.#signingIn = undefined)));
  }
}
