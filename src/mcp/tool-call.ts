import { setTimeout as sleep } from 'node:timers/promises';
import {
  fromJsonSchema,
  LOG_LEVEL_META_KEY,
  UrlElicitationRequiredError,
  type Client,
  type CreateMessageRequestParams,
  type ElicitRequestParams,
  type JsonSchemaType,
  type RequestOptions,
} from '@modelcontextprotocol/client';
import * as z from 'zod/mini';
import { clip } from '../text/clip';
import { describeError } from '../text/errors';
import { ToolError, type JsonObject } from '../tools/tool';
import { withinASecond } from '../waiting/time-limit';
import { anyResult } from './client';
import type { RawResult } from './content';
import { mayHoldQuotedIntegers } from './exact-integers';
import type { ListedTool } from './listing';
import type { Pending, ServerRequests } from './server-requests';

const TASK_TTL_MS = 3_600_000;
const POLL_MS = { least: 100, usual: 1_000, most: 30_000 };
const LONGEST_WARNING = 500;

const taskState = z.object({
  taskId: z.string(),
  status: z.string(),
  statusMessage: z.nullish(z.string()),
  pollInterval: z.nullish(z.number()),
  pollIntervalMs: z.nullish(z.number()),
  inputRequests: z.optional(z.record(z.string(), z.object({ method: z.string(), params: z.optional(z.unknown()) }))),
  result: z.optional(anyResult),
  error: z.optional(z.object({ message: z.string() })),
});
type Task = z.infer<typeof taskState>;

/** One call of a tool, followed to its result if the server makes a task of it. */
export class ToolCall {
  readonly #answered = new Set<string>();

  constructor(
    private readonly client: Client,
    private readonly requests: ServerRequests,
    private readonly pending: Pending,
    private readonly options: RequestOptions,
  ) {}

  async run({ outputSchema, ...tool }: ListedTool, input: JsonObject): Promise<RawResult> {
    const isModern = this.client.getProtocolEra() === 'modern';
    const asTask = !isModern && tool.execution?.taskSupport === 'required';
    const params = {
      name: tool.name,
      arguments: input,
      ...(asTask && { task: { ttl: TASK_TTL_MS } }),
      ...(isModern && { _meta: { [LOG_LEVEL_META_KEY]: 'info' } }),
    };
    // Without the output schema, which the SDK would enforce by throwing the result away.
    const result: JsonObject = await this.client
      .callTool(params, { ...this.options, toolDefinition: tool })
      .catch((error: unknown) => this.#offerPages(error));
    const task = result.resultType === 'task' ? result : asTask && result.task;
    return task ? this.#follow(taskState.parse(task), isModern) : result;
  }

  async #offerPages(error: unknown): Promise<never> {
    if (!(error instanceof UrlElicitationRequiredError)) throw error;
    for (const page of error.elicitations) {
      const { action } = await this.requests.elicit(page, this.pending.signal);
      if (action !== 'accept') throw new ToolError('The tool needs a page visited, and the user declined.', 'never');
    }
    throw new ToolError(
      'The tool needs a step in the browser, now open. Retry when the user says it is done.',
      'later',
    );
  }

  async #follow(first: Task, isModern: boolean): Promise<RawResult> {
    const params = { taskId: first.taskId };
    const { signal, timeout } = this.options;
    const ask = (method: string, more?: JsonObject) =>
      this.client.request({ method, params: { ...params, ...more } }, anyResult, { signal, timeout });
    try {
      let task = first;
      while (task.status === 'working' || (isModern && task.status === 'input_required')) {
        this.pending.deadline.extend();
        this.pending.progress?.(task.statusMessage ?? 'Working');
        const inputResponses = await this.#answer(task);
        if (Object.keys(inputResponses).length > 0) await ask('tasks/update', { inputResponses });
        const wait = task.pollIntervalMs ?? task.pollInterval ?? POLL_MS.usual;
        await sleep(Math.min(Math.max(wait, POLL_MS.least), POLL_MS.most), undefined, { signal });
        task = taskState.parse(await ask('tasks/get'));
      }
      // Before 2026 this request waits for the end, and carries the task's questions meanwhile.
      if (!isModern) return await ask('tasks/result');
      if (task.status === 'completed') return task.result ?? taskState.parse(await ask('tasks/get')).result ?? {};
      throw new Error(task.error?.message ?? task.statusMessage ?? `It is ${task.status}.`);
    } catch (error) {
      if (signal?.aborted) this.client.request({ method: 'tasks/cancel', params }, anyResult).catch(() => {});
      // A plain error, since the tool has started and must not be sent again as a refused request is.
      throw new Error('Its task did not finish.', { cause: error });
    }
  }

  async #answer({ inputRequests = {} }: Task): Promise<JsonObject> {
    const { requests, pending } = this;
    const responses: JsonObject = {};
    for (const [key, { method, params }] of Object.entries(inputRequests)) {
      if (this.#answered.has(key)) continue;
      this.#answered.add(key);
      if (method === 'roots/list') responses[key] = requests.roots();
      else if (method === 'elicitation/create')
        responses[key] = await requests.elicit(params as ElicitRequestParams, pending.signal);
      else if (method === 'sampling/createMessage')
        responses[key] = await requests.sample(params as CreateMessageRequestParams, pending.signal);
      else throw new Error(`It asked for ${method}, which Patchbay does not offer.`);
    }
    return responses;
  }
}

/** A warning if a result does not fit the tool's output schema. Errors may have any shape. */
export async function checkOutput({ outputSchema }: ListedTool, result: RawResult): Promise<string | undefined> {
  if (!outputSchema || result.isError || result.structuredContent === undefined) return undefined;
  try {
    const { validate } = fromJsonSchema(outputSchema as JsonSchemaType)['~standard'];
    const outcome = await withinASecond(() => validate(result.structuredContent));
    if (!outcome) return 'This result was not checked against its schema, since that took too long.';
    const { issues } = outcome;
    if (!issues || mayHoldQuotedIntegers(result.structuredContent)) return undefined;
    return clip(`This result does not fit the tool's output schema: ${issues[0]?.message}`, LONGEST_WARNING);
  } catch (error) {
    return clip(`This result was not checked, since its schema is broken: ${describeError(error)}`, LONGEST_WARNING);
  }
}
