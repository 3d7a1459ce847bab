import { setTimeout as sleep } from 'node:timers/promises';
import type { Tool as ListedTool } from '@modelcontextprotocol/client';
import { digest } from '../storage/digest';
import { describeError } from '../text/errors';
import { isJsonObject, ToolError, type Tool } from '../tools/tool';
import { parseConfig, type ServerConfig, type ServerEntry } from './config';
import type { Connection } from './connection';
import { toToolResult } from './content';

export type ServerState = { name: 'starting' | 'running' } | { name: 'failed'; reason: string };

/** One configured server: its state, its connection while it has one, and its tools. */
export class Server {
  state: ServerState = { name: 'starting' };
  tools: readonly Tool[] = [];
  #connection: Connection | undefined;
  #starting = { at: 0, done: Promise.resolve() };
  #disposed = false;

  constructor(
    readonly entry: ServerEntry,
    private readonly env: NodeJS.ProcessEnv,
    private readonly changed: () => void,
  ) {}

  /** Lists the server afresh, starting it if need be. Resolves when it has answered or failed. */
  refresh(): Promise<void> {
    if (this.state.name === 'starting' && this.#starting.at) return this.#starting.done;
    if (this.#connection)
      return this.#list(this.#connection).catch((error: unknown) => this.#fail(describeError(error)));
    this.#become({ name: 'starting' });
    this.#starting = { at: Date.now(), done: this.#start() };
    return this.#starting.done;
  }

  async settled(patienceMs: number): Promise<void> {
    const left = this.#starting.at + patienceMs - Date.now();
    if (this.state.name === 'starting' && left > 0)
      await Promise.race([this.#starting.done, sleep(left, undefined, { ref: false })]);
  }

  async dispose(): Promise<void> {
    this.#disposed = true;
    await this.#connection?.close();
  }

  async #start(): Promise<void> {
    let connection: Connection | undefined;
    try {
      const config = parseConfig(this.entry.value);
      const { Connection } = await import('./connection');
      if (this.#disposed) return;
      connection = this.#connection = new Connection(config, this.entry.folder, this.env, {
        closed: (why) => void (this.state.name === 'running' && this.#fail(why)),
        toolsChanged: () => void (this.state.name === 'running' && this.refresh()),
      });
      await connection.open();
      await this.#list(connection);
    } catch (error) {
      await this.#fail(connection?.explain(error) ?? describeError(error));
    }
  }

  async #list(connection: Connection): Promise<void> {
    const config = parseConfig(this.entry.value);
    const listed = (await connection.listTools()).filter(({ name }) => !config.disabledTools?.includes(name));
    this.#become(
      { name: 'running' },
      listed.map((tool) => this.#toTool(tool, config, connection)),
    );
  }

  async #fail(reason: string): Promise<void> {
    const connection = this.#connection;
    this.#connection = undefined;
    this.#become({ name: 'failed', reason });
    await connection?.close();
  }

  #become(state: ServerState, tools: readonly Tool[] = []): void {
    this.state = state;
    this.tools = tools;
    this.changed();
  }

  #toTool(listed: ListedTool, config: ServerConfig, connection: Connection): Tool {
    const { name: server, scope } = this.entry;
    const program = 'command' in config ? [config.command, config.args] : config.url;
    return {
      server,
      name: listed.name,
      description: typeof listed.description === 'string' ? listed.description : '',
      inputSchema: isJsonObject(listed.inputSchema) ? listed.inputSchema : {},
      provider: { scope, id: digest([scope, server, program]) },
      alwaysLoad: config.alwaysLoad,
      readOnlyHint: listed.annotations?.readOnlyHint === true,
      serverInstructions: connection.instructions,
      prepare: (input) => ({
        effects: [{ kind: 'call-out' }],
        run: (context) =>
          (this.#connection ?? connection)
            .callTool(listed.name, input, context)
            .then(toToolResult, (error: unknown) => {
              throw new ToolError(`The call to ${server} failed. ${connection.explain(error)}`, 'check-first');
            }),
      }),
    };
  }
}
