import type { BetaContainer, BetaContentBlock } from '@anthropic-ai/sdk/resources/beta/messages';
import type { StoredContent } from '../protocol/items';
import { withoutTags } from '../text/tags';
import type { ToolDefinition } from '../tools/tool';
import type { CallResult, ChatEvent, Logged, Segment } from './events';

export type Message = { role: 'assistant'; content: BetaContentBlock[] } | { role: 'user'; content: UserBlock[] };
export type UserBlock = StoredContent | ResultBlock;
export type ResultBlock = {
  type: 'tool_result';
  tool_use_id: string;
  content: CallResult['content'];
  is_error?: true;
  toolset_name?: string;
};

/** The log folded into what Claude has been sent in the current segment, and what is waiting to be sent. */
export class History {
  segment: Segment | undefined;
  /** Only ever appended to within a segment. */
  messages: Message[] = [];
  /** Definitions loaded since the segment began, in order. */
  found = new Map<string, ToolDefinition>();
  /** The latest that Claude has heard on each topic. */
  told = new Map<string, string>();
  /** The names that Anthropic's tool search has returned. */
  readonly referenced = new Set<string>();
  /** Results that outlive compaction, such as skills, by topic. */
  readonly kept = new Map<string, string>();
  /** Where Anthropic's side last ran code. */
  container: BetaContainer | undefined;

  /** Whether damage to the log has taken an event, without which the API would refuse the segment. */
  hasGap = false;
  /** What the user has typed since the last request, without attachments. */
  typed: string[] = [];
  /** Whether the user's last message is to be answered without tools. */
  noTools = false;

  // The first event only states the format.
  #next = 1;
  #calls = new Map<string, { started: boolean; toolset?: string | null; result?: ResultBlock }>();
  #serverCalls = new Set<string>();
  #atStart = new Set<string>();
  #notes: string[] = [];
  #words: StoredContent[] = [];

  /** Calls in the last reply that have no result yet. */
  get openCalls(): { id: string; started: boolean }[] {
    return [...this.#calls].flatMap(([id, { started, result }]) => (result ? [] : { id, started }));
  }

  get results(): ResultBlock[] {
    return [...this.#calls.values()].flatMap(({ result }) => result ?? []);
  }

  /** Whether Anthropic's side still owes the result of a call. Until it comes, the API takes nothing but results. */
  get awaitsServer(): boolean {
    return this.#serverCalls.size > 0;
  }

  get unsentText(): string {
    return this.#words.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
  }

  get unansweredMedia(): StoredContent[] {
    const last = this.messages.at(-1);
    return last?.role === 'user' ? last.content.filter((block) => 'blob' in block) : [];
  }

  get hasUnsentWords(): boolean {
    return this.#words.length > 0;
  }

  /** Whether a request made now would give Claude something to reply to. */
  get awaitsReply(): boolean {
    return this.hasUnsentWords || this.#calls.size > 0 || this.awaitsServer || this.messages.at(-1)?.role === 'user';
  }

  isLoaded(name: string): boolean {
    return this.found.has(name) || this.#atStart.has(name);
  }

  apply(event: Logged): void {
    this.hasGap ||= event.n > this.#next;
    this.#next = event.n + 1;
    switch (event.type) {
      case 'segment':
        return this.#open(event);
      case 'user':
        for (const { label, content, keepAs } of event.attachments ?? []) {
          this.#keep(keepAs, content);
          this.#words.push({ type: 'text', text: `Attached: ${label}` }, ...content);
        }
        if (event.text.trim()) this.#words.push({ type: 'text', text: event.text });
        this.typed.push(event.text);
        this.noTools = event.noTools ?? false;
        return;
      case 'tools-offered':
        for (const definition of event.definitions) this.found.set(definition.name, definition);
        return;
      case 'note':
        this.#notes.push(event.text);
        if (event.topic) this.told.set(event.topic, event.text);
        return;
      case 'request':
        return this.#seal();
      case 'assistant':
        this.container = event.container ?? this.container;
        return this.#receive(event.content);
      case 'call-started':
        if (this.#calls.has(event.id)) this.#calls.get(event.id)!.started = true;
        return;
      case 'call-finished':
        return this.#finish(event);
      default:
    }
  }

  #open(segment: Segment): void {
    this.segment = segment;
    if (segment.mendsGap) this.hasGap = false;
    this.messages = [];
    this.found = new Map();
    this.#atStart = new Set(segment.definitions.map(({ name }) => name));
    this.referenced.clear();
    this.told = new Map(Object.entries(segment.told));
    this.#calls.clear();
    this.#serverCalls.clear();
    this.#notes = segment.recap ? [segment.recap] : [];
    this.#words.unshift(...(segment.media ?? []));
  }

  #receive(content: BetaContentBlock[]): void {
    this.messages.push({ role: 'assistant', content });
    for (const block of content) {
      if (block.type === 'tool_use') this.#calls.set(block.id, { started: false, toolset: block.toolset_name });
      else if (block.type === 'server_tool_use') this.#serverCalls.add(block.id);
      else if ('tool_use_id' in block) this.#serverCalls.delete(block.tool_use_id);
      if (block.type !== 'tool_search_tool_result' || !('tool_references' in block.content)) continue;
      for (const { tool_name } of block.content.tool_references) this.referenced.add(tool_name);
    }
  }

  #finish({ id, outcome, content, loaded = [], keepAs }: Extract<ChatEvent, { type: 'call-finished' }>): void {
    const call = this.#calls.get(id);
    if (!call || call.result) return;
    call.result = { type: 'tool_result', tool_use_id: id, content, ...(outcome !== 'ok' && { is_error: true }) };
    if (call.toolset) call.result.toolset_name = call.toolset;
    this.#keep(keepAs, content);
    for (const definition of loaded) this.found.set(definition.name, definition);
  }

  #keep(topic: string | undefined, content: CallResult['content']): void {
    if (topic) this.kept.set(topic, content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n'));
  }

  /** Results come first, in the order of their calls, then notes, then the user's words. */
  #seal(): void {
    const content: UserBlock[] = this.results;
    this.#calls.clear();
    if (!this.awaitsServer) {
      const notes = this.#notes
        .splice(0)
        .map((text) => `<patchbay-note>\n${withoutTags(text, 'patchbay-note')}\n</patchbay-note>`);
      content.push(...notes.map((text) => ({ type: 'text' as const, text })), ...this.#words.splice(0));
      this.typed = [];
    }
    if (content.length > 0) this.messages.push({ role: 'user', content });
  }
}
