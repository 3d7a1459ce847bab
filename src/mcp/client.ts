import {
  Client,
  type ClientContext,
  type ClientExtension,
  type ElicitRequestParams,
  type JSONRPCRequest,
  type Request,
  type RequestOptions,
  type Result,
  type StandardSchemaV1,
  type VersionNegotiationOptions,
} from '@modelcontextprotocol/client';
import * as z from 'zod/mini';
import { version } from '../../package.json';
import { describeError } from '../text/errors';
import { ClientTasks } from './client-tasks';
import { isListMethod, LIST_METHODS, wholeList } from './lists';
import type { ServerLog } from './log';
import type { ServerRequests } from './server-requests';

export const anyResult = z.looseObject({});

const tasks: ClientExtension = {
  id: 'io.modelcontextprotocol/tasks',
  setup: (context) => context.acceptResultType('tools/call', 'task'),
};

type Handler = (request: JSONRPCRequest, context: ClientContext) => Promise<Result>;

const apps = { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] } };

/** The SDK's client, made forgiving: there, one malformed tool or block fails a whole list or result. */
export class ForgivingClient extends Client {
  readonly #tasks = new ClientTasks();

  constructor(
    versionNegotiation: VersionNegotiationOptions,
    requests: ServerRequests,
    private readonly log: ServerLog,
  ) {
    const write = (...parts: unknown[]) => void log.add(parts.map(describeError).join(' '));
    super(
      { name: 'patchbay', title: 'Patchbay', version },
      {
        versionNegotiation,
        capabilities: {
          roots: { listChanged: true },
          sampling: {},
          elicitation: { form: { applyDefaults: true }, url: {} },
          tasks: { cancel: {}, requests: { sampling: { createMessage: {} }, elicitation: { create: {} } } },
          extensions: apps,
        },
        extensions: [tasks],
        logger: { warn: write },
      },
    );
    // Results accepted in this way skip the check against the revision's own schema.
    for (const method of ['tools/call', ...LIST_METHODS]) this.acceptResultType(method, 'complete');
    this.setRequestHandler('roots/list', () => requests.roots());
    this.setRequestHandler('sampling/createMessage', ({ params }, { mcpReq }) =>
      requests.sample(params, mcpReq.signal),
    );
    this.setRequestHandler('elicitation/create', ({ params }, { mcpReq }) =>
      requests.elicit(params as ElicitRequestParams, mcpReq.signal),
    );
    const params = z.object({ taskId: z.string() });
    for (const action of ['get', 'result', 'cancel'] as const)
      this.setRequestHandler(`tasks/${action}`, { params }, async ({ taskId }) => this.#tasks[action](taskId));
    this.setNotificationHandler('notifications/message', ({ params: { level, logger, data } }) =>
      write(`[${level}]${logger ? ` ${logger}:` : ''}`, typeof data === 'string' ? data : JSON.stringify(data)),
    );
  }

  /** The SDK's own `listTools`, `callTool` and the like all come through here. */
  override request<T>(request: Request, schemaOrOptions?: StandardSchemaV1 | RequestOptions, options?: RequestOptions) {
    const { method } = request;
    if (schemaOrOptions && '~standard' in schemaOrOptions)
      return super.request(request, schemaOrOptions, options) as Promise<T>;
    if (isListMethod(method)) {
      const page = (cursor: unknown) =>
        super.request({ method, params: cursor === undefined ? {} : { cursor } }, anyResult, schemaOrOptions);
      return wholeList(method, page, this.log) as Promise<T>;
    }
    if (method === 'tools/call') return super.request(request, anyResult, schemaOrOptions) as Promise<T>;
    return super.request(request as { method: 'ping' }, schemaOrOptions) as Promise<T>;
  }

  protected override _wrapHandler(method: string, handler: Handler): Handler {
    const answer = super._wrapHandler(method, handler);
    return async (request, context) =>
      request.params?.task
        ? this.#tasks.start((signal) => answer(request, { ...context, mcpReq: { ...context.mcpReq, signal } }))
        : answer(request, context);
  }
}
