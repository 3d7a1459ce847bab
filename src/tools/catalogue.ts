import { EventEmitter } from 'node:events';
import { SearchIndex, type Match } from '../search/ranking';
import { inSlices } from '../search/slices';
import { Entry } from './entry';
import { displayName, type AbsentServer, type Tool, type ToolSource } from './tool';

export interface SetAside {
  tool: Tool;
  reason: string;
}

type Audience = 'model' | 'app' | 'inspector';

interface Snapshot {
  lists: (readonly Tool[])[];
  byName: Map<string, Entry>;
  all: Entry[];
  entries: Entry[];
  setAside: SetAside[];
  index?: Promise<SearchIndex<Entry>>;
}

/** Every tool from every source, under the names that the model uses. */
export class Catalogue extends EventEmitter<{ setAside: [] }> {
  readonly #sources: ToolSource[] = [];
  readonly #entries = new WeakMap<Tool, Entry>();
  #snapshot?: Snapshot;

  /** Where two tools claim one name, the source added first keeps it. */
  add(source: ToolSource): void {
    this.#sources.push(source);
    this.#snapshot = undefined;
  }

  /** In order of name, whatever order the servers answered in. The same array until something changes. */
  get entries(): readonly Entry[] {
    return this.#current().entries;
  }

  /** The entries, and the tools that servers keep for their apps, of which the model never hears. */
  get all(): readonly Entry[] {
    return this.#current().all;
  }

  get setAside(): readonly SetAside[] {
    return this.#current().setAside;
  }

  get absent(): AbsentServer[] {
    return this.#sources.flatMap((source) => source.absent?.() ?? []);
  }

  /** A tool that is kept from this caller is not there. */
  get(name: string, caller: Audience = 'model'): Entry | undefined {
    const entry = this.#current().byName.get(name);
    return entry && isFor(caller, entry.tool) ? entry : undefined;
  }

  /** Takes a tool out until its definition changes. */
  putAside(entry: Entry, reason: string): void {
    entry.problem = reason;
    this.#snapshot = undefined;
    this.emit('setAside');
  }

  /** Gives sources that have only just started a chance to answer. A slow one delays nobody for longer. */
  async settled(patienceMs: number): Promise<void> {
    await Promise.all(this.#sources.map(async (source) => source.settled?.(patienceMs)));
  }

  /** The tools that match `query`, best first. */
  async search(query: string, limit: number): Promise<Entry[]> {
    return (await this.matches(query, limit)).map(({ item }) => item);
  }

  /** The same, with how well each matches. */
  async matches(query: string, limit: number): Promise<Match<Entry>[]> {
    if (!this.#fresh()) await inSlices(this.#lists().flat(), (tool) => this.#entryOf(tool));
    const snapshot = this.#current();
    snapshot.index ??= SearchIndex.of(snapshot.entries.filter(({ tool }) => !isCore(tool)));
    return (await snapshot.index).search(query, limit);
  }

  /** Asks a server for its tools again. */
  async refresh(server: string): Promise<void> {
    await Promise.all(this.#sources.map(async (source) => source.refresh?.(server)));
  }

  #lists(): (readonly Tool[])[] {
    return this.#sources.map((source) => source.tools());
  }

  #fresh(): Snapshot | undefined {
    return this.#lists().every((list, i) => list === this.#snapshot?.lists[i]) ? this.#snapshot : undefined;
  }

  #current(): Snapshot {
    return (this.#snapshot = this.#fresh() ?? this.#collect(this.#lists()));
  }

  #entryOf(tool: Tool): Entry {
    if (!this.#entries.has(tool)) this.#entries.set(tool, new Entry(tool));
    return this.#entries.get(tool)!;
  }

  #collect(lists: (readonly Tool[])[]): Snapshot {
    const byName = new Map<string, Entry>();
    const setAside: SetAside[] = [];
    for (const tool of lists.flat()) {
      const entry = this.#entryOf(tool);
      const rival = byName.get(entry.name);
      const reason = entry.problem ?? (rival && `Its name is taken by ${displayName(rival.tool)}.`);
      if (reason) setAside.push({ tool, reason });
      else byName.set(entry.name, entry);
    }
    const all = [...byName.values()].toSorted((a, b) => (a.name < b.name ? -1 : 1));
    return { lists, byName, setAside, all, entries: all.filter(({ tool }) => isFor('model', tool)) };
  }
}

function isFor(caller: Audience, { onlyFor }: Tool): boolean {
  return onlyFor === undefined || onlyFor === caller || caller === 'inspector';
}

/** Claude always has these, so among search results they would only take the place of others. */
function isCore({ alwaysLoad, provider }: Tool): boolean {
  return alwaysLoad === true && provider.scope === 'builtin';
}
