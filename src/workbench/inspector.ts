import type { Chats } from '../agent/chats';
import type { ServerRegistry } from '../mcp/registry';
import type { Overheard } from '../mcp/traffic';
import type {
  InspectorHandlers,
  InspectorIntent,
  InspectorUpdate,
  Selection,
  ToolDetails,
  ToolFinding,
  ToolRow,
} from '../protocol/inspector';
import type { Redactor } from '../text/redactor';
import type { Catalogue } from '../tools/catalogue';
import { tokensOf, type Entry } from '../tools/entry';
import { catalogueName } from '../tools/names';
import type { Tool } from '../tools/tool';
import type { Finding } from './checks/finding';
import { checkTools } from './checks/tools';
import { Runner } from './runner';
import { Traffic } from './traffic';

const MOST_RANKED = 50;
/** Changes come in bursts, and the page fetches once for each burst. */
const BURST_MS = 100;

export interface Inspected {
  catalogue: Catalogue;
  chats: Chats;
  redactor: Redactor;
  registry: ServerRegistry;
}

/** All that the inspector's page shows and does, for as long as it is open. */
export class Inspector {
  readonly #runner: Runner;
  readonly #traffic: Traffic;
  readonly #findings = new WeakMap<readonly Tool[], Promise<Finding[][]>>();
  readonly #bursts = new Map<'catalogue' | 'traffic', NodeJS.Timeout>();
  #selection: Selection = {};

  constructor(
    private readonly parts: Inspected,
    private readonly post: (update: InspectorUpdate) => void,
  ) {
    this.#runner = new Runner(parts.chats, parts.catalogue, post);
    this.#traffic = new Traffic(parts.redactor);
    parts.registry.on('traffic', this.#overhear);
  }

  get handlers(): Omit<InspectorHandlers, 'copy' | 'restart' | 'showLog'> {
    return {
      ready: () => {
        this.#showServers();
        this.select(this.#selection);
        this.#runner.repeat();
      },
      list: (intent) => this.#list(intent),
      describe: ({ name }) => this.#describe(name),
      findings: ({ server }) => this.#findingsOf(server),
      traffic: ({ server }) => this.#traffic.linesOf(server),
      message: ({ id }) => this.#traffic.message(id),
      clearTraffic: ({ server }) => {
        this.#traffic.clear(server);
        this.post({ type: 'traffic' });
      },
      run: (intent) => this.#runner.run(intent),
      stop: () => this.#runner.stop(),
      answer: ({ questionId, answer }) => this.#runner.answer(questionId, answer),
      blob: ({ hash }) => this.#runner.blob(hash)?.toString('base64'),
    };
  }

  select(selection: Selection): void {
    this.#selection = selection;
    this.post({ type: 'select', ...selection });
  }

  /** Some tool or server may have changed. */
  refresh(): void {
    this.#afterBurst('catalogue', () => this.#showServers());
  }

  dispose(): Promise<void> {
    this.parts.registry.off('traffic', this.#overhear);
    for (const timer of this.#bursts.values()) clearTimeout(timer);
    return this.#runner.dispose();
  }

  readonly #overhear = (overheard: Overheard): void => {
    this.#traffic.add(overheard);
    this.#afterBurst('traffic', () => this.post({ type: 'traffic' }));
  };

  #afterBurst(topic: 'catalogue' | 'traffic', tell: () => void): void {
    if (this.#bursts.has(topic)) return;
    this.#bursts.set(
      topic,
      setTimeout(() => this.#bursts.delete(topic) && tell(), BURST_MS),
    );
  }

  #showServers(): void {
    const servers = this.parts.registry.servers.map(({ entry, state }) => ({
      name: entry.name,
      state: state.name,
      reason: 'reason' in state ? state.reason : undefined,
    }));
    this.post({ type: 'catalogue', servers });
  }

  async #list({ server, query, limit }: InspectorIntent<'list'>) {
    const { catalogue } = this.parts;
    if (query.trim()) {
      const matches = await catalogue.matches(query, MOST_RANKED);
      return { rows: matches.map(({ item, score }) => ({ ...rowOf(item), score })), total: matches.length };
    }
    const entries = catalogue.all.filter(({ tool }) => server === undefined || tool.server === server);
    return { rows: entries.slice(0, limit).map(rowOf), total: entries.length };
  }

  #describe(name: string): ToolDetails | undefined {
    const entry = this.parts.catalogue.get(name, 'inspector');
    if (!entry) return undefined;
    const { description, input_schema: schema } = entry.definition;
    return { ...rowOf(entry), description, schema, tokens: tokensOf([entry]), fingerprint: entry.fingerprint };
  }

  async #findingsOf(server: string): Promise<ToolFinding[]> {
    const { registry, catalogue } = this.parts;
    const tools = registry.servers.find(({ entry }) => entry.name === server)?.tools ?? [];
    if (!this.#findings.has(tools)) this.#findings.set(tools, checkTools(tools));
    const findings = await this.#findings.get(tools)!;
    const refused = new Map(catalogue.setAside.map(({ tool, reason }) => [tool, reason]));
    return tools.flatMap((tool, i) =>
      refused.has(tool)
        ? [{ tool: tool.name, message: `Claude cannot use it. ${refused.get(tool)}` }]
        : findings[i]!.map(({ message }) => ({ name: catalogueName(tool), tool: tool.name, message })),
    );
  }
}

const rowOf = ({ name, tool }: Entry): ToolRow => ({ name, server: tool.server, tool: tool.name });
