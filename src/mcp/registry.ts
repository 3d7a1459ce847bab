import { EventEmitter } from 'node:events';
import type { Consent } from '../permissions/consent';
import type { ConsentRequest } from '../protocol/updates';
import { digest } from '../storage/digest';
import { isJsonObject, type AbsentServer, type Tool, type ToolSource } from '../tools/tool';
import type { ServerEntry } from './config';
import { Server } from './server';

export interface RegistryHost {
  readonly consent: Consent;
  readonly env: NodeJS.ProcessEnv;
  isTrusted(): boolean;
}

type Hold = 'disabled' | 'needs trust' | 'needs consent';

/** The configured servers, kept in step with their entries. */
export class ServerRegistry extends EventEmitter<{ change: [] }> implements ToolSource {
  /** Entries that may not start, and why. */
  held: { entry: ServerEntry; hold: Hold }[] = [];
  #entries: readonly ServerEntry[] = [];
  #servers = new Map<string, Server>();
  #tools: readonly Tool[] | undefined;
  readonly #stopping = new Set<Promise<void>>();

  constructor(private readonly host: RegistryHost) {
    super();
  }

  get servers(): Server[] {
    return [...this.#servers.values()];
  }

  get consentRequests(): ConsentRequest[] {
    return this.held
      .filter(({ hold }) => hold === 'needs consent')
      .map(({ entry }) => ({
        id: digest(entry),
        name: entry.name,
        details: `${JSON.stringify(entry.value, null, 2)}\nFolder: ${entry.folder}`,
      }));
  }

  /** Starts and stops only the servers whose entries changed. Of entries with one name, the last that may start counts. */
  update(entries: readonly ServerEntry[] = this.#entries): void {
    this.#entries = entries;
    this.held = entries.flatMap((entry) => {
      const hold = this.#holdOn(entry);
      return hold ? { entry, hold } : [];
    });
    const free = entries.filter((entry) => !this.held.some((held) => held.entry === entry));
    const wanted = [...new Map(free.map((entry) => [entry.name, entry])).values()];
    const previous = this.#servers;
    this.#servers = new Map(wanted.map((entry) => [digest(entry), previous.get(digest(entry)) ?? this.#start(entry)]));
    for (const [key, server] of previous) if (!this.#servers.has(key)) this.#stop(server);
    this.#changed();
  }

  giveConsent(id: string): void {
    const entry = this.held.find((held) => digest(held.entry) === id)?.entry;
    if (entry) this.host.consent.give(entry.name, entry);
    this.update();
  }

  async refresh(): Promise<void> {
    await Promise.all(this.servers.map((server) => server.refresh()));
  }

  tools(): readonly Tool[] {
    return (this.#tools ??= this.servers.flatMap((server) => server.tools));
  }

  absent(): AbsentServer[] {
    const running = new Set(this.servers.map(({ entry }) => entry.name));
    return [
      ...this.servers
        .filter(({ state }) => state.name !== 'running')
        .map(({ entry, state }) => ({ server: entry.name, state: state.name })),
      // Until the user agrees to it, not even a workspace server's name gets to the model.
      ...this.held
        .filter(({ entry }) => entry.scope === 'user' && !running.has(entry.name))
        .map(({ entry, hold }) => ({ server: entry.name, state: hold })),
    ];
  }

  async settled(patienceMs: number): Promise<void> {
    await Promise.all(this.servers.map((server) => server.settled(patienceMs)));
  }

  async dispose(): Promise<void> {
    this.update([]);
    await Promise.all(this.#stopping);
  }

  #holdOn(entry: ServerEntry): Hold | undefined {
    if (isJsonObject(entry.value) && entry.value.disabled === true) return 'disabled';
    if (entry.scope === 'user') return undefined;
    if (!this.host.isTrusted()) return 'needs trust';
    return this.host.consent.covers(entry) ? undefined : 'needs consent';
  }

  #start(entry: ServerEntry): Server {
    const server = new Server(entry, this.host.env, () => this.#changed());
    void server.refresh();
    return server;
  }

  #stop(server: Server): void {
    const stopping = server.dispose().finally(() => this.#stopping.delete(stopping));
    this.#stopping.add(stopping);
  }

  #changed(): void {
    this.#tools = undefined;
    this.emit('change');
  }
}
