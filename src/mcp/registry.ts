import { EventEmitter } from 'node:events';
import type { ConsentRequest } from '../protocol/updates';
import type { AbsentServer, Tool, ToolSource } from '../tools/tool';
import { launchKey, optionsOf, type ServerEntry } from './config';
import type { RegistryHost } from './host';
import { Account } from './oauth/account';
import { resourceTools } from './resource-tools';
import { Server } from './server';
import type { Overheard } from './traffic';

export type { RegistryHost };

type Hold = 'disabled' | 'needs trust' | 'needs consent';

/** The configured servers, kept in step with their entries. */
export class ServerRegistry extends EventEmitter<{ change: []; traffic: [Overheard] }> implements ToolSource {
  /** Entries that may not start, and why. */
  held: { entry: ServerEntry; hold: Hold }[] = [];
  #entries: readonly ServerEntry[] = [];
  #servers = new Map<string, Server>();
  #tools: { lists: (readonly Tool[])[]; all: readonly Tool[] } = { lists: [], all: [] };
  readonly #resourceTools = resourceTools(() => this.#withResources);
  /** By name, since a server's next process must not meet its last. */
  readonly #stopping = new Map<string, Promise<unknown>>();

  private readonly host: RegistryHost;

  constructor(host: RegistryHost) {
    super();
    this.host = { ...host, overhear: (overheard) => this.emit('traffic', overheard) };
  }

  get servers(): Server[] {
    return [...this.#servers.values()];
  }

  get consentRequests(): ConsentRequest[] {
    return this.held
      .filter(({ hold }) => hold === 'needs consent')
      .map(({ entry }) => ({ id: launchKey(entry), name: entry.name, details: this.host.describe(entry) }));
  }

  /** Touches only the servers whose launch changed. Of entries with one name, the last that may start counts. */
  update(entries: readonly ServerEntry[] = this.#entries): void {
    this.#entries = entries;
    this.held = entries.flatMap((entry) => {
      const hold = this.#holdOn(entry);
      return hold ? { entry, hold } : [];
    });
    const free = entries.filter((entry) => !this.held.some((held) => held.entry === entry));
    const byName = new Map(free.map((entry) => [entry.name, entry]));
    const wanted = new Map([...byName.values()].map((entry) => [launchKey(entry), entry]));
    const previous = this.#servers;
    for (const [key, server] of previous) if (!wanted.has(key)) this.#stop(server);
    this.#servers = new Map([...wanted].map(([key, entry]) => [key, previous.get(key) ?? this.#add(entry)]));
    for (const [key, entry] of wanted) this.#servers.get(key)?.configure(entry);
    this.emit('change');
  }

  giveConsent(id: string): void {
    const entry = this.held.find((held) => launchKey(held.entry) === id)?.entry;
    if (entry) this.host.consent.give(entry.name, id);
    this.update();
  }

  /** Lists one server afresh, or all of them. */
  async refresh(name?: string): Promise<void> {
    const chosen = this.servers.filter(({ entry }) => name === undefined || entry.name === name);
    await Promise.all(chosen.map((server) => server.refresh()));
  }

  /** Deletes the sign-in of an entry that has no server, such as a disabled one. */
  async forgetSignIn(entry: ServerEntry): Promise<void> {
    const { host } = this;
    const config = await host.resolve(entry).catch(() => undefined);
    if (config && 'url' in config) await new Account(entry, config, host).update(async () => undefined);
  }

  rootsChanged(): void {
    for (const server of this.servers) server.rootsChanged();
  }

  tools(): readonly Tool[] {
    const lists = this.servers.map((server) => server.tools);
    if (this.#withResources.length > 0) lists.push(this.#resourceTools);
    const known = this.#tools.lists;
    if (lists.length !== known.length || lists.some((list, i) => list !== known[i]))
      this.#tools = { lists, all: lists.flat() };
    return this.#tools.all;
  }

  absent(): AbsentServer[] {
    const present = new Set(this.servers.map(({ entry }) => entry.name));
    return [
      ...this.servers
        .filter(({ state, tools }) => tools.length === 0 && state.name !== 'running' && state.name !== 'idle')
        .map(({ entry, state }) => ({ server: entry.name, state: state.name })),
      // Until the user agrees to it, not even a workspace server's name gets to the model.
      ...this.held
        .filter(({ entry }) => entry.scope === 'user' && !present.has(entry.name))
        .map(({ entry, hold }) => ({ server: entry.name, state: hold })),
    ];
  }

  async settled(patienceMs: number): Promise<void> {
    await Promise.all(this.servers.map((server) => server.settled(patienceMs)));
  }

  async dispose(): Promise<void> {
    this.update([]);
    await Promise.all(this.#stopping.values());
  }

  get #withResources(): Server[] {
    return this.servers.filter((server) => server.hasResources);
  }

  #holdOn(entry: ServerEntry): Hold | undefined {
    if (optionsOf(entry).disabled) return 'disabled';
    if (entry.scope === 'user') return undefined;
    if (!this.host.isTrusted()) return 'needs trust';
    return this.host.consent.covers(launchKey(entry)) ? undefined : 'needs consent';
  }

  #add(entry: ServerEntry): Server {
    return new Server(entry, this.host, () => this.emit('change'), this.#stopping.get(entry.name) ?? Promise.resolve());
  }

  #stop(server: Server): void {
    this.#stopping.set(server.entry.name, server.dispose());
  }
}
