import { EventEmitter } from 'node:events';
import { SearchIndex } from '../search/ranking';
import { Entry } from './entry';
import { displayName } from './names';
import type { AbsentServer, Tool, ToolSource } from './tool';

export interface SetAside {
  tool: Tool;
  reason: string;
}

interface Snapshot {
  lists: (readonly Tool[])[];
  byName: Map<string, Entry>;
  entries: Entry[];
  setAside: SetAside[];
  index?: SearchIndex<Entry>;
}

/** Every tool from every source, under the names that the model uses. */
export class Catalogue extends EventEmitter<{ setAside: [] }> {
  readonly #sources: ToolSource[] = [];
  readonly #entryOf = new WeakMap<Tool, Entry>();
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

  get setAside(): readonly SetAside[] {
    return this.#current().setAside;
  }

  get absent(): AbsentServer[] {
    return this.#sources.flatMap((source) => source.absent?.() ?? []);
  }

  get(name: string): Entry | undefined {
    return this.#current().byName.get(name);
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
    const snapshot = this.#current();
    snapshot.index ??= new SearchIndex(snapshot.entries);
    return snapshot.index.search(query, limit);
  }

  #current(): Snapshot {
    const lists = this.#sources.map((source) => source.tools());
    if (!this.#snapshot?.lists.every((list, i) => list === lists[i])) this.#snapshot = this.#collect(lists);
    return this.#snapshot;
  }

  #collect(lists: (readonly Tool[])[]): Snapshot {
    const byName = new Map<string, Entry>();
    const setAside: SetAside[] = [];
    for (const tool of lists.flat()) {
      const entry = this.#entryOf.get(tool) ?? new Entry(tool);
      this.#entryOf.set(tool, entry);
      const rival = byName.get(entry.name);
      const reason = entry.problem ?? (rival && `Its name is taken by ${displayName(rival.tool)}.`);
      if (reason) setAside.push({ tool, reason });
      else byName.set(entry.name, entry);
    }
    return { lists, byName, setAside, entries: [...byName.values()].toSorted((a, b) => (a.name < b.name ? -1 : 1)) };
  }
}
