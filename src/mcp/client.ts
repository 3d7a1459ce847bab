import {
  Client,
  type ClientExtension,
  type ElicitRequestParams,
  type Request,
  type RequestOptions,
  type StandardSchemaV1,
  type VersionNegotiationOptions,
} from '@modelcontextprotocol/client';
import * as z from 'zod/mini';
import { describeError } from '../text/errors';
import { isJsonObject, type JsonObject } from '../tools/tool';
import type { ServerLog } from './log';
import type { ServerRequests } from './server-requests';

const MOST_PAGES = 1_000;

/** For each list: the property that holds its items, and the one that identifies an item. */
const LISTS: Record<string, [items: string, key: string]> = {
  'tools/list': ['tools', 'name'],
  'prompts/list': ['prompts', 'name'],
  'resources/list': ['resources', 'uri'],
  'resources/templates/list': ['resourceTemplates', 'uriTemplate'],
};

export const anyResult = z.looseObject({});

const tasks: ClientExtension = {
  id: 'io.modelcontextprotocol/tasks',
  setup: (context) => context.acceptResultType('tools/call', 'task'),
};

const apps = { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] } };

/** The SDK's client, made forgiving: there, one malformed tool or block fails a whole list or result. */
export class ForgivingClient extends Client {
  constructor(
    versionNegotiation: VersionNegotiationOptions,
    requests: ServerRequests,
    private readonly log: ServerLog,
  ) {
    const write = (...parts: unknown[]) => void log.add(parts.map(describeError).join(' '));
    super(
      { name: 'patchbay', title: 'Patchbay', version: '0.1.0' },
      {
        versionNegotiation,
        capabilities: {
          roots: { listChanged: true },
          sampling: {},
          elicitation: { form: { applyDefaults: true }, url: {} },
          extensions: apps,
        },
        extensions: [tasks],
        logger: { warn: write },
      },
    );
    // Results accepted in this way skip the check against the revision's own schema.
    for (const method of ['tools/call', ...Object.keys(LISTS)]) this.acceptResultType(method, 'complete');
    this.setRequestHandler('roots/list', () => requests.roots());
    this.setRequestHandler('sampling/createMessage', ({ params }, { mcpReq }) =>
      requests.sample(params, mcpReq.signal),
    );
    this.setRequestHandler('elicitation/create', ({ params }, { mcpReq }) =>
      requests.elicit(params as ElicitRequestParams, mcpReq.signal),
    );
    this.setNotificationHandler('notifications/message', ({ params: { level, logger, data } }) =>
      write(`[${level}]${logger ? ` ${logger}:` : ''}`, typeof data === 'string' ? data : JSON.stringify(data)),
    );
  }

  /** The SDK's own `listTools`, `callTool` and the like all come through here. */
  override request<T>(request: Request, schemaOrOptions?: StandardSchemaV1 | RequestOptions, options?: RequestOptions) {
    const list = LISTS[request.method];
    if (schemaOrOptions && '~standard' in schemaOrOptions)
      return super.request(request, schemaOrOptions, options) as Promise<T>;
    if (list) return this.#allPages(request.method, list, schemaOrOptions) as Promise<T>;
    if (request.method === 'tools/call') return super.request(request, anyResult, schemaOrOptions) as Promise<T>;
    return super.request(request as { method: 'ping' }, schemaOrOptions) as Promise<T>;
  }

  async #allPages(method: string, [items, key]: [string, string], options?: RequestOptions): Promise<JsonObject> {
    const found = new Map<string, JsonObject>();
    const cursors = new Set<unknown>();
    for (let cursor: unknown; !cursors.has(cursor);) {
      if (cursors.size === MOST_PAGES) {
        this.log.add(`${method} has over ${MOST_PAGES} pages. The rest are left out.`);
        break;
      }
      cursors.add(cursor);
      const page = await super.request({ method, params: cursor ? { cursor } : {} }, anyResult, options);
      for (const item of [page[items] ?? []].flat()) {
        if (isJsonObject(item) && typeof item[key] === 'string') found.set(item[key], item);
        else this.log.add(`An item of ${method} has no "${key}" and is left out.`);
      }
      cursor = page.nextCursor || undefined;
    }
    return { [items]: [...found.values()] };
  }
}
