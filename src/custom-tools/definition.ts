import * as z from 'zod/mini';
import { ConfigError } from '../config/error';
import { clip } from '../text/clip';
import { InputSchema } from '../tools/schema/input-schema';
import { isJsonObject, type ApiOptions, type Tool } from '../tools/tool';
import { obstacleToStrict } from './strict';

/** All of a tool but who stands behind it and what it does. */
export type Definition = Omit<Tool, 'provider' | 'prepare'>;

/** Names that a request may hold without their being in the catalogue. */
const RESERVED = /^(call_tool|web_search|web_fetch|code_execution|advisor|tool_search_tool_\w+)$/;

const object = z.record(z.string(), z.unknown());

/** What a setting's entry and another extension's tool have in common. */
export const DEFINITION = {
  // Two underscores would let it pass for a server's tool.
  name: z.string().check(z.regex(/^(?!.*__)[\w-]{1,64}$/)),
  description: z.string().check(z.regex(/\S/)),
  input_schema: z.optional(object),
  input_examples: z.optional(z.array(object)),
  strict: z.optional(z.boolean()),
  defer_loading: z.optional(z.boolean()),
  cache_control: z.optional(z.strictObject({ type: z.literal('ephemeral'), ttl: z.optional(z.literal('5m')) })),
};

export type WrittenDefinition = z.infer<z.ZodMiniObject<typeof DEFINITION>>;

const EXPECTED: Record<string, string> = {
  name: '1 to 64 letters, digits, hyphens and single underscores',
  description: 'text that says what the tool does and when to use it',
  input_schema: 'a JSON Schema object',
  input_examples: 'a list of objects',
  strict: 'true or false',
  defer_loading: 'true or false',
  cache_control: '{ "type": "ephemeral" }',
} satisfies Record<keyof WrittenDefinition, string>;

/** Checks a value's shape, or throws with what the key at fault should hold. */
export function readShape<Shape extends z.core.$ZodShape>(
  value: unknown,
  shape: Shape,
  expected: Record<string, string>,
) {
  if (!isJsonObject(value)) throw new ConfigError('A tool must be an object with a "name" and a "description".');
  const stray = Object.keys(value).find((key) => !Object.hasOwn(shape, key));
  if (stray !== undefined)
    throw new ConfigError(`"${stray}" is not one of this tool's keys: ${Object.keys(shape).join(', ')}.`, stray);
  const result = z.object(shape).safeParse(value);
  if (result.success) return result.data;
  const key = String(result.error.issues[0]!.path[0]);
  throw new ConfigError(`"${key}" must be ${expected[key] ?? EXPECTED[key]}.`, key);
}

/** Throws for whatever would make the API refuse a request, since one bad tool fails all of it. */
export function toDefinition(written: WrittenDefinition): Definition {
  const { name, description, input_examples: examples = [], strict, defer_loading: defers, cache_control } = written;
  const inputSchema = written.input_schema ?? { type: 'object', properties: {}, additionalProperties: false };
  if (RESERVED.test(name)) throw new ConfigError(`The name ${name} belongs to one of Claude's own tools.`, 'name');
  if ((inputSchema.type ?? 'object') !== 'object')
    throw new ConfigError('"input_schema" must have the type "object".', 'input_schema');
  if (defers && cache_control)
    throw new ConfigError('A tool with "cache_control" cannot have "defer_loading": true.', 'cache_control');

  for (const [i, example] of examples.entries()) {
    const problem = new InputSchema(inputSchema).problemWith(example);
    if (problem)
      throw new ConfigError(`Example ${i + 1} does not fit "input_schema". ${clip(problem, 300)}`, 'input_examples');
  }
  const obstacle = strict && obstacleToStrict(new InputSchema(inputSchema).forModel);
  if (obstacle) throw new ConfigError(`The schema of a strict tool ${obstacle}.`, 'strict');

  const apiOptions: ApiOptions = {
    ...(examples.length > 0 && { input_examples: examples }),
    ...(strict && { strict }),
    ...(cache_control && { cache_control: { type: 'ephemeral' } }),
  };
  return { name, description, inputSchema, apiOptions, alwaysLoad: defers === false || cache_control !== undefined };
}
