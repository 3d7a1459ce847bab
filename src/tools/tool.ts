import type { Preview } from '../protocol/items';
import type { Answer, Question } from '../protocol/questions';

export type JsonObject = Record<string, unknown>;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Anything that Claude can call: a built-in, a custom tool, a skill or a tool of an MCP server. */
export interface Tool {
  readonly name: string;
  readonly server?: string;
  readonly description: string;
  readonly inputSchema: JsonObject;
  readonly provider: Provider;
  /** Part of every request, where other tools wait to be found. */
  readonly alwaysLoad?: boolean;
  /** Claude hears of it in some other way, so it is not in the directory and is never loaded just for being small. */
  readonly unlisted?: boolean;
  /** The server's own claim. It decides what may run in parallel and never grants anything. */
  readonly readOnlyHint?: boolean;
  /** The server's advice on all its tools, told to Claude when the first of them loads. */
  readonly serverInstructions?: string;
  /** How many characters of a result go into the context, where that is not the default. */
  readonly resultLimit?: number;
  readonly apiOptions?: ApiOptions;
  /** Its calls in one reply build on each other, so none runs after one that failed or was denied. */
  readonly inSteps?: boolean;
  /** Its server keeps it for Claude, or for the server's own app. */
  readonly onlyFor?: 'model' | 'app';
  readonly view?: ToolView;
  /** Works out what a call would do, without doing it. `input` fits the schema. */
  prepare(input: JsonObject, chat: ChatScope): PreparedCall | Promise<PreparedCall>;
}

/** How people and rules name a tool. */
export function displayName({ server, name }: Pick<Tool, 'server' | 'name'>): string {
  return server === undefined ? name : `${server}/${name}`;
}

/** The page, an MCP App, that shows a tool's results. */
export interface ToolView {
  readonly uri: string;
  /** The `_meta` that its server lists for it. */
  readonly meta?: JsonObject;
  /** Reads a resource of that server, as it was sent. */
  read(uri: string, chat: ChatScope, signal: AbortSignal): Promise<JsonObject[]>;
}

/** Parts of a definition that only Anthropic's full API takes. */
export interface ApiOptions {
  /** Anthropic's own schema, which then stands in for the description and `inputSchema`. */
  type?: 'bash_20250124' | 'text_editor_20250728' | 'memory_20250818';
  input_examples?: JsonObject[];
  strict?: boolean;
  cache_control?: { type: 'ephemeral' };
}

/** Who stands behind a tool. Grants hold for one `id`, and a workspace's tool inherits no rule from a namesake. */
export interface Provider {
  readonly scope: 'builtin' | 'user' | 'workspace' | 'extension';
  readonly id: string;
}

export const BUILTIN: Provider = { scope: 'builtin', id: 'patchbay' };

/** The chat that a call belongs to. What a tool keeps in `folder` is deleted with the chat. */
export interface ChatScope {
  readonly id: string;
  readonly folder: string;
  /** The running turn, or the last one. */
  readonly turn: string;
  /** Aborted when the chat is deleted or its window closes. */
  readonly closed: AbortSignal;
  /** Keeps the chat from being closed to make room for others. */
  keepOpenUntil(done: Promise<unknown>): void;
  /** Puts a question to the user in the panel. An aborted signal withdraws it, which counts as declined. */
  ask(question: Question, signal: AbortSignal): Promise<Answer>;
  /** Puts a server's prompt to Claude at the chat's cost. Undefined means that the user refused. */
  sample(request: SampleRequest, signal: AbortSignal): Promise<Sample | undefined>;
}

export interface SampleRequest {
  server: string;
  system?: string;
  messages: { role: 'user' | 'assistant'; content: Content[] }[];
  maxTokens: number;
}

export interface Sample {
  text: string;
  model: string;
  cutShort: boolean;
}

export interface PreparedCall {
  /** Empty for a call that touches nothing. */
  readonly effects: readonly Effect[];
  readonly preview?: Preview;
  /** It calls other tools, whose effects are not known yet, so it does not run in parallel. */
  readonly callsTools?: boolean;
  /** Starts what the call needs once it is allowed. If that changes the tool's definition, the call is judged again. */
  connect?(signal: AbortSignal): Promise<void>;
  run(context: RunContext): Promise<ToolResult>;
}

export type Effect =
  | { kind: 'read'; path: string }
  | { kind: 'edit'; path: string }
  | {
      kind: 'run';
      command: string;
      cwd: string;
      shell: 'bash' | 'other';
      /** Variables and functions, by name, that earlier commands changed and this one inherits. */
      carried?: Record<string, string>;
    }
  | { kind: 'call-out' };

export interface RunContext {
  readonly callId: string;
  readonly signal: AbortSignal;
  /** Replaces the live text on the call's card. */
  readonly progress: (text: string) => void;
  /** Calls another tool through the same dispatch path, approval included, and gives its whole result. */
  readonly call: (name: string, input: JsonObject) => Promise<ToolResult>;
}

export type Content = { type: 'text'; text: string } | { type: 'image' | 'document'; data: Uint8Array };

export interface ToolResult {
  readonly content: readonly Content[];
  readonly isError?: boolean;
  /** Catalogue names of tools that Claude should now get the definitions of. */
  readonly load?: readonly string[];
  /** A topic under which this result's text outlives compaction. */
  readonly keepAs?: string;
  /** As an MCP server sent it. Only that server's app gets this. */
  readonly raw?: object;
}

export function textResult(text: string): ToolResult {
  return { content: [{ type: 'text', text }] };
}

const RETRY_ADVICE = {
  never: 'Retrying will not help.',
  changed: 'A retry can help only with different arguments.',
  later: 'A retry may help.',
  'check-first': 'It may have taken effect: check before any retry.',
};

/** A failure for Claude to read. The message says what happened and what to do next. */
export class ToolError extends Error {
  constructor(
    message: string,
    readonly retry: keyof typeof RETRY_ADVICE = 'changed',
  ) {
    super(message);
  }

  get result(): ToolResult {
    return { ...textResult(`${this.message}\n${RETRY_ADVICE[this.retry]}`), isError: true };
  }
}

/** Supplies tools to the catalogue. */
export interface ToolSource {
  /** The same array until something in it changes, and the same `Tool` objects for those that did not. */
  tools(): readonly Tool[];
  /** Servers whose tools are missing, each with a word or two on why. */
  absent?(): readonly AbsentServer[];
  /** Lists one server afresh, if it is this source's. */
  refresh?(server: string): Promise<void>;
  /** Resolves when the tools are known, or have been on their way for `patienceMs`. */
  settled?(patienceMs: number): Promise<void>;
}

export interface AbsentServer {
  readonly server: string;
  readonly state: string;
}

/** A tool as the API is told of it. */
export interface ToolDefinition extends ApiOptions {
  name: string;
  description: string;
  input_schema: JsonObject & { type: 'object' };
}
