import { isDeepStrictEqual } from 'node:util';
import { digest } from '../storage/digest';
import { describeError } from '../text/errors';
import { isJsonObject, ToolError, type JsonObject, type Tool, type ToolResult, type ToolView } from '../tools/tool';
import { audienceOf, viewOf } from './apps';
import type { Caller } from './caller';
import { optionsOf, type ServerConfig, type ServerEntry } from './config';
import type { Connection } from './connection';
import { SessionExpired, SignInRequired } from './errors';
import type { ListedTool, Listing } from './listing';

/** Does some work on a server's connection, starting the server if need be. */
export type Use = <T>(caller: Caller, work: (connection: Connection) => Promise<T>) => Promise<T>;

/** A server's listed tools as `Tool`s. One that has not changed stays the same object. */
export class ServerTools {
  all: readonly Tool[] = [];
  #byName = new Map<string, { facts: object; tool: Tool }>();
  #listed: readonly ListedTool[] = [];

  constructor(private readonly use: Use) {}

  update(entry: ServerEntry, config?: ServerConfig, listing?: Listing): void {
    const { disabledTools, enabledTools, alwaysLoad, resultLimit } = optionsOf(entry);
    const { name: server, scope } = entry;
    const program = config && ('command' in config ? [config.command, config.args] : config.url);
    const provider = { scope, id: digest([scope, server, program]) };
    const shared = { server, provider, alwaysLoad, resultLimit, serverInstructions: listing?.instructions };
    this.#listed = (listing?.tools ?? []).filter(
      (tool) =>
        !disabledTools?.includes(tool.name) &&
        (enabledTools?.includes(tool.name) ?? true) &&
        audienceOf(tool) !== 'nobody',
    );
    this.#byName = new Map(
      this.#listed.map((listed) => {
        const page = viewOf(listed, listing?.resources);
        const facts = { ...shared, ...definitionOf(listed), view: page && { ...page, read: this.#read } };
        const known = this.#byName.get(listed.name);
        return [
          listed.name,
          known && isDeepStrictEqual(known.facts, facts) ? known : { facts, tool: this.#toTool(facts) },
        ];
      }),
    );
    const tools = [...this.#byName.values()].map(({ tool }) => tool);
    if (tools.length !== this.all.length || tools.some((tool, i) => tool !== this.all[i])) this.all = tools;
  }

  readonly #read: ToolView['read'] = (uri, chat, signal) =>
    this.use({ chat, signal }, (connection) => connection.readRaw(uri, { chat, signal }));

  #toTool(tool: Omit<Tool, 'prepare'> & Definition): Tool {
    return {
      ...tool,
      prepare: (input, chat) => ({
        effects: [{ kind: 'call-out' }],
        connect: (signal) =>
          this.use({ signal, chat }, async () => {}).catch((error: unknown) => {
            throw new ToolError(`Server unavailable: ${tool.server}. ${describeError(error)}`, 'later');
          }),
        run: ({ signal, progress }) => this.#call(tool, input, { signal, progress, chat }),
      }),
    };
  }

  async #call(approved: Definition & Pick<Tool, 'server'>, input: JsonObject, caller: Caller): Promise<ToolResult> {
    const { server, name, description, inputSchema, readOnlyHint, onlyFor } = approved;
    try {
      return await this.use(caller, (connection) => {
        // A renewed session or a sign-in can bring other definitions after the call was judged.
        const live = this.#listed.find((listed) => listed.name === name);
        if (live && isDeepStrictEqual(definitionOf(live), { name, description, inputSchema, readOnlyHint, onlyFor }))
          return connection.callTool(live, input, caller);
        throw new ToolError('This call was not run: the server has just changed the tool.', 'later');
      });
    } catch (error) {
      if (error instanceof ToolError) throw error;
      const wasRefused = error instanceof SignInRequired || error instanceof SessionExpired;
      throw new ToolError(
        `The call to ${server} failed. ${describeError(error)}`,
        wasRefused ? 'later' : 'check-first',
      );
    }
  }
}

type Definition = ReturnType<typeof definitionOf>;

function definitionOf(listed: ListedTool) {
  const { name, description, inputSchema, annotations } = listed;
  const audience = audienceOf(listed);
  return {
    name,
    description: typeof description === 'string' ? description : '',
    inputSchema: (isJsonObject(inputSchema) ? inputSchema : {}) as JsonObject,
    readOnlyHint: annotations?.readOnlyHint === true,
    onlyFor: audience === 'model' || audience === 'app' ? audience : undefined,
  };
}
