import { EventEmitter } from 'node:events';
import type { VariableScope } from '../config/variables';
import type { Consent } from '../permissions/consent';
import type { ConsentRequest } from '../protocol/updates';
import { digest } from '../storage/digest';
import { describeError } from '../text/errors';
import { isJsonObject, type Tool, type ToolSource } from '../tools/tool';
import { prepareCall } from './call';
import { describe, filesOf, keyOf, type Configured } from './configured';
import { parseEntry } from './entry';
import { fromExtension, type ExtensionTool } from './registered';
import { PAST_STRICT_LIMITS, strictBudget } from './strict';

/** `patchbay.customTools` in one scope. */
type Setting = Pick<Configured, 'scope' | 'folder'> & { value: unknown };

export interface CustomToolsHost {
  readonly consent: Consent;
  /** Narrowest last. */
  settings(): readonly Setting[];
  isTrusted(): boolean;
  variables(entry: Configured): VariableScope;
}

export interface Complaint {
  subject: string;
  text: string;
  scope: Tool['provider']['scope'];
}

/** The tools from settings and from other extensions. */
export class CustomTools extends EventEmitter<{ change: [] }> implements ToolSource {
  /** The entries that are tools now. */
  active: readonly Configured[] = [];
  complaints: Complaint[] = [];
  #entries: Configured[] = [];
  #tools: readonly Tool[] = [];
  #toolByContent = new Map<string, Tool>();
  readonly #registered = new Map<string, Tool>();

  constructor(private readonly host: CustomToolsHost) {
    super();
  }

  tools(): readonly Tool[] {
    return this.#tools;
  }

  /** The workspace's entries that wait for the user's word. */
  get consentRequests(): (ConsentRequest & { entry: Configured })[] {
    const waiting = this.host.isTrusted() ? this.#entries.filter((entry) => !this.#mayRun(entry)) : [];
    return waiting.map((entry) => {
      const { name } = entry.definition;
      const replaces = this.active.some(({ definition }) => definition.name === name);
      const details = describe(entry, this.host.variables(entry));
      return { entry, id: keyOf(entry), name, details: replaces ? `${details}\nReplaces your ${name}.` : details };
    });
  }

  giveConsent(entry: Configured): void {
    this.host.consent.give(entry.definition.name, keyOf(entry));
    this.update();
  }

  governingFiles(): string[] {
    return this.#entries.flatMap((entry) => filesOf(entry, this.host.variables(entry)));
  }

  /** Adds another extension's tool, and returns what takes it away again. */
  register(given: ExtensionTool): () => void {
    const tool = fromExtension(given);
    if (this.#registered.has(tool.name)) throw new Error(`A tool named ${tool.name} is already registered.`);
    this.#registered.set(tool.name, tool);
    this.update();
    return () => {
      if (this.#registered.get(tool.name) === tool && this.#registered.delete(tool.name)) this.update();
    };
  }

  /** Of entries with one name, the last that may run counts. */
  update(): void {
    this.complaints = [];
    this.#entries = this.host.settings().flatMap((setting) => this.#read(setting));
    const allowed = this.#entries.filter((entry) => this.#mayRun(entry));
    this.active = [...new Map(allowed.map((entry) => [entry.definition.name, entry])).values()];
    const byContent = new Map(
      this.active.map((entry) => {
        const content = digest(entry);
        return [content, this.#toolByContent.get(content) ?? this.#toolOf(entry)];
      }),
    );
    this.#toolByContent = byContent;
    const tools = this.#withinStrictLimits([...byContent.values(), ...this.#registered.values()]);
    if (tools.length !== this.#tools.length || tools.some((tool, i) => tool !== this.#tools[i])) this.#tools = tools;
    this.emit('change');
  }

  #read({ value, scope, folder }: Setting): Configured[] {
    const complain = (subject: string, text: string) => (this.complaints.push({ subject, text, scope }), []);
    const whose = scope === 'user' ? 'Your' : "The workspace's";
    if (!Array.isArray(value)) return complain(`${whose} custom tools are off`, 'patchbay.customTools must be a list.');
    if (scope === 'workspace' && !this.host.isTrusted() && value.length > 0)
      complain(`${whose} custom tools are off`, 'This workspace is not trusted.');
    const names = new Set<string>();
    return value.flatMap((item: unknown, i) => {
      try {
        const entry = parseEntry(item);
        if (names.has(entry.definition.name)) throw new Error('An earlier entry has the same name.');
        names.add(entry.definition.name);
        return { ...entry, scope, folder };
      } catch (error) {
        const name = isJsonObject(item) && typeof item.name === 'string' && item.name;
        return complain(`${whose} custom tool ${name || `number ${i + 1}`} is off`, describeError(error));
      }
    });
  }

  #mayRun(entry: Configured): boolean {
    return entry.scope === 'user' || (this.host.isTrusted() && this.host.consent.covers(keyOf(entry)));
  }

  #toolOf(entry: Configured): Tool {
    return {
      ...entry.definition,
      provider: { scope: entry.scope, id: keyOf(entry) },
      prepare: async (input) => ({
        ...(await prepareCall(entry, input, this.host.variables(entry))),
        // Another window may have revoked the consent.
        connect: async () => {
          if (!this.#mayRun(entry)) this.update();
        },
      }),
    };
  }

  #withinStrictLimits(tools: Tool[]): Tool[] {
    const hasRoomFor = strictBudget();
    return tools.map((tool) => {
      const { strict, ...apiOptions } = tool.apiOptions ?? {};
      if (!strict || hasRoomFor(tool.inputSchema)) return tool;
      this.complaints.push({
        subject: `${tool.name} is not strict`,
        text: PAST_STRICT_LIMITS,
        scope: tool.provider.scope,
      });
      return { ...tool, apiOptions };
    });
  }
}
