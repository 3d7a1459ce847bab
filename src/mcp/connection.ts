import { resolve } from 'node:path';
import { Client, StreamableHTTPClientTransport, type CallToolResult, type Tool } from '@modelcontextprotocol/client';
import * as z from 'zod/mini';
import { describeError } from '../text/errors';
import type { JsonObject, RunContext } from '../tools/tool';
import type { ServerConfig } from './config';
import { serverEnvironment } from './environment';
import { StdioTransport } from './stdio';

const START_TIMEOUT_MS = 120_000;
const CALL_TIMEOUT_SECONDS = 300;
const MOST_PAGES = 1_000;

/** Looser than the SDK's schema, under which one malformed tool fails the whole list. */
const toolsPage = z.object({ tools: z.array(z.looseObject({ name: z.string() })), nextCursor: z.nullish(z.string()) });

/** One MCP client and its transport, from connecting to closing. */
export class Connection {
  readonly #client = new Client({ name: 'patchbay', version: '0.1.0' });
  readonly #transport: StdioTransport | StreamableHTTPClientTransport;

  constructor(
    private readonly config: ServerConfig,
    folder: string,
    env: NodeJS.ProcessEnv,
    listener: { closed(why: string): void; toolsChanged(): void },
  ) {
    this.#transport =
      'command' in config
        ? new StdioTransport({
            command: config.command,
            args: config.args ?? [],
            env: serverEnvironment(env, config.env),
            cwd: resolve(folder, config.cwd ?? ''),
          })
        : new StreamableHTTPClientTransport(new URL(config.url), { requestInit: { headers: config.headers } });
    this.#client.onclose = () => listener.closed(this.explain('The connection closed.'));
    this.#client.setNotificationHandler('notifications/tools/list_changed', () => listener.toolsChanged());
  }

  get instructions(): string | undefined {
    return this.#client.getInstructions();
  }

  async open(): Promise<void> {
    await this.#client.connect(this.#transport, { timeout: START_TIMEOUT_MS });
  }

  async listTools(): Promise<Tool[]> {
    if (!this.#client.getServerCapabilities()?.tools) return [];
    const tools = new Map<string, Tool>();
    const cursors = new Set<string | undefined>();
    for (let cursor: string | undefined; !cursors.has(cursor) && cursors.size < MOST_PAGES;) {
      cursors.add(cursor);
      const page = await this.#client.request({ method: 'tools/list', params: { cursor } }, toolsPage);
      for (const tool of page.tools) tools.set(tool.name, tool as Tool);
      cursor = page.nextCursor ?? undefined;
    }
    return [...tools.values()];
  }

  callTool(name: string, input: JsonObject, { signal, progress }: RunContext): Promise<CallToolResult> {
    return this.#client.callTool(
      { name, arguments: input },
      {
        signal,
        timeout: (this.config.timeout ?? CALL_TIMEOUT_SECONDS) * 1000,
        resetTimeoutOnProgress: true,
        onprogress: ({ message, progress: done, total }) =>
          progress(message ?? `${done}${total ? ` of ${total}` : ''}`),
      },
    );
  }

  /** A process's exit code and last words say more than the "connection closed" that follows from them. */
  explain(error: unknown): string {
    return (this.#transport instanceof StdioTransport && this.#transport.obituary) || describeError(error);
  }

  async close(): Promise<void> {
    this.#client.onclose = undefined;
    await this.#transport.close();
  }
}
