import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  ProtocolError,
  ProtocolErrorCode,
  type CompleteRequestParams,
  type RequestOptions,
} from '@modelcontextprotocol/client';
import { describeError } from '../text/errors';
import type { Content, JsonObject, ToolResult } from '../tools/tool';
import { untilAborted } from '../waiting/until-aborted';
import type { Caller } from './caller';
import { ForgivingClient } from './client';
import { resourceContent, toContent, toToolResult } from './content';
import { Deadline, NO_TIMEOUT } from './deadline';
import { SessionExpired } from './errors';
import type { RegistryHost } from './host';
import type { ListedTool, Listing } from './listing';
import { paced } from './progress';
import { ServerRequests, type Pending } from './server-requests';
import { checkOutput, ToolCall } from './tool-call';
import { tap } from './traffic';
import { routesTo, type Route, type Target } from './transports/routes';

export interface Peer extends Target {
  name: string;
  host: RegistryHost;
  /** The entry's own limit in seconds. It is read for each request, so that a change needs no new connection. */
  timeout(): number | undefined;
}

export interface PromptMessage {
  role: 'user' | 'assistant';
  content: Content[];
}

/** Generous, since a first start often downloads the server. */
const START_SECONDS = 120;
const TIMEOUT_SECONDS = 300;
/** Some servers never answer a method that they do not know. */
const OPTIONAL_LIST_MS = 15_000;
const LISTEN_AGAIN_MS = { first: 1_000, most: 60_000 };

/** One MCP client and its transport, from the handshake to closing. */
export class Connection extends EventEmitter<{ lost: [cause: unknown]; listChanged: [] }> {
  readonly #client: ForgivingClient;
  readonly #requests: ServerRequests;
  readonly #underWay = new Set<Promise<unknown>>();
  readonly #closed = new AbortController();

  static async open(peer: Peer, stopped: AbortSignal): Promise<Connection> {
    const deadline = new Deadline(startSeconds(peer));
    try {
      return await this.#tryRoutes(peer, AbortSignal.any([stopped, deadline.signal]));
    } catch (error) {
      throw deadline.signal.aborted
        ? new Error('It did not finish starting', { cause: deadline.signal.reason })
        : error;
    } finally {
      deadline.end();
    }
  }

  /** If no route works, the first one's failure is the most telling. */
  static async #tryRoutes(peer: Peer, signal: AbortSignal): Promise<Connection> {
    const causes: unknown[] = [];
    for (const route of routesTo(peer)) {
      signal.throwIfAborted();
      const connection = new Connection(peer, route);
      try {
        await untilAborted(connection.#handshake(), signal);
        return connection;
      } catch (error) {
        const cause = route.explain(error);
        await connection.close();
        if (!route.mayBeWrong(cause)) throw cause;
        causes.push(cause);
      }
    }
    throw causes[0];
  }

  private constructor(
    private readonly peer: Peer,
    private readonly route: Route,
  ) {
    super();
    tap(route.transport, peer.name, (overheard) => peer.host.overhear?.(overheard));
    this.#requests = new ServerRequests(peer.name, peer.host);
    const negotiation = { mode: route.mode, probe: { timeoutMs: route.probeTimeoutMs } };
    this.#client = new ForgivingClient(negotiation, this.#requests, peer.log);
    for (const list of ['tools', 'resources', 'prompts'] as const)
      this.#client.setNotificationHandler(`notifications/${list}/list_changed`, () => void this.emit('listChanged'));
  }

  /** A server is worth having for its tools even when its other lists fail. */
  list(signal: AbortSignal): Promise<Listing> {
    const client = this.#client;
    const offers = client.getServerCapabilities() ?? {};
    const orNone = (error: unknown) => {
      if (error instanceof SessionExpired || signal.aborted) throw error;
      const isUnsupported = error instanceof ProtocolError && error.code === ProtocolErrorCode.MethodNotFound;
      if (!isUnsupported) this.peer.log.add(`A list could not be had: ${describeError(error)}`);
      return undefined;
    };
    const listAll = async ({ signal, timeout }: RequestOptions): Promise<Listing> => {
      const options = { signal, timeout, cacheMode: 'bypass' } as const;
      const briefly = { ...options, timeout: OPTIONAL_LIST_MS };
      const [tools, resources, templates, prompts] = await Promise.all([
        client.listTools(undefined, options),
        client.listResources(undefined, briefly).catch(orNone),
        client.listResourceTemplates(undefined, briefly).catch(orNone),
        client.listPrompts(undefined, briefly).catch(orNone),
      ]);
      return {
        era: client.getProtocolEra() ?? 'legacy',
        instructions: client.getInstructions(),
        hasResources: offers.resources !== undefined,
        tools: tools.tools,
        resources: resources?.resources ?? [],
        templates: templates?.resourceTemplates ?? [],
        prompts: prompts?.prompts ?? [],
      };
    };
    return this.#request({ signal }, listAll, startSeconds(this.peer));
  }

  async callTool(tool: ListedTool, input: JsonObject, caller: Caller): Promise<ToolResult> {
    const result = await this.#request(caller, (options, pending) =>
      new ToolCall(this.#client, this.#requests, pending, options).run(tool, input),
    );
    return { ...toToolResult(this.peer.name, result, await checkOutput(tool, result)), raw: result };
  }

  async readResource(uri: string, caller: Caller): Promise<Content[]> {
    return (await this.readRaw(uri, caller)).map(resourceContent);
  }

  async readRaw(uri: string, caller: Caller) {
    return (await this.#request(caller, (options) => this.#client.readResource({ uri }, options))).contents;
  }

  async getPrompt(name: string, args: Record<string, string>, caller: Caller): Promise<PromptMessage[]> {
    const params = { name, arguments: args };
    const { messages } = await this.#request(caller, (options) => this.#client.getPrompt(params, options));
    return messages.map(({ role, content }) => ({ role, content: toContent(this.peer.name, content) }));
  }

  async complete(params: CompleteRequestParams, caller: Caller): Promise<string[]> {
    if (!this.#client.getServerCapabilities()?.completions) return [];
    return (await this.#request(caller, (options) => this.#client.complete(params, options))).completion.values;
  }

  rootsChanged(): void {
    if (this.#client.getProtocolEra() === 'legacy') this.#client.sendRootsListChanged().catch(() => {});
  }

  /** Resolves when every request that is under way has had its own answer. */
  async drained(): Promise<void> {
    await Promise.allSettled(this.#underWay);
  }

  async close(): Promise<void> {
    this.#closed.abort(new Error('The server was stopped.'));
    await this.route.transport.close();
  }

  async #handshake(): Promise<void> {
    const client = this.#client;
    await client.connect(this.route.transport, { timeout: NO_TIMEOUT });
    const isOpen = () => !this.#closed.signal.aborted;
    client.onerror = (error) => {
      if (isOpen()) this.peer.log.add(describeError(error));
    };
    client.onclose = () => {
      if (!isOpen()) return;
      const cause = this.route.explain(new Error('The connection closed.'));
      this.#closed.abort(cause);
      this.emit('lost', cause);
    };
    if (client.getProtocolEra() === 'modern') void this.#listen();
    else if (client.getServerCapabilities()?.logging) client.setLoggingLevel('info').catch(() => {});
  }

  /** Since 2026, change notices come only on a stream that the client keeps open. */
  async #listen(): Promise<void> {
    const { tools, resources, prompts } = this.#client.getServerCapabilities() ?? {};
    const filter = {
      toolsListChanged: tools?.listChanged,
      resourcesListChanged: resources?.listChanged,
      promptsListChanged: prompts?.listChanged,
    };
    if (!Object.values(filter).includes(true)) return;
    const { signal } = this.#closed;
    for (let drops = 0; !signal.aborted; drops++) {
      const subscription = await this.#client.listen(filter).catch(() => undefined);
      if (subscription && drops > 0) this.emit('listChanged');
      await subscription?.closed;
      const wait = Math.min(LISTEN_AGAIN_MS.first * 2 ** drops, LISTEN_AGAIN_MS.most);
      await sleep(wait, undefined, { signal }).catch(() => {});
    }
  }

  async #request<T>(
    caller: Caller,
    send: (options: RequestOptions, pending: Pending) => Promise<T>,
    seconds = this.peer.timeout() ?? TIMEOUT_SECONDS,
  ): Promise<T> {
    const deadline = new Deadline(seconds);
    const signal = AbortSignal.any([caller.signal, deadline.signal, this.#closed.signal]);
    const show = caller.progress && paced(caller.progress, this.peer.host.redactor, signal);
    const pending = { chat: caller.chat, progress: show, signal, deadline };
    const onprogress: RequestOptions['onprogress'] = ({ message, progress, total }) => {
      deadline.extend();
      show?.(message ?? `${progress}${total ? ` of ${total}` : ''}`);
    };
    this.#requests.pending.add(pending);
    const answer = send({ signal, timeout: NO_TIMEOUT, onprogress }, pending);
    this.#underWay.add(answer);
    try {
      return await answer;
    } catch (error) {
      throw signal.aborted ? signal.reason : this.route.explain(error);
    } finally {
      deadline.end();
      this.#requests.pending.delete(pending);
      this.#underWay.delete(answer);
    }
  }
}

function startSeconds(peer: Peer): number {
  return Math.max(START_SECONDS, peer.timeout() ?? 0);
}
