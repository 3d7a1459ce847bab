import * as z from 'zod/mini';
import { ConfigError } from '../config/error';
import { checkCommand, type Command } from './command';
import { DEFINITION, readShape, toDefinition, type Definition } from './definition';
import { checkRequest, type RequestTemplate } from './request';
import { argumentsIn, Parameters } from './template';

export interface ProgramTemplate {
  command: Command;
  cwd?: string;
  env?: Record<string, string>;
  stdin?: string;
}

/** An item of `patchbay.customTools`, checked. Its arguments and variables stay as they are written. */
export interface CustomEntry {
  definition: Definition;
  action: ProgramTemplate | { http: RequestTemplate };
  seconds: number;
}

const DEFAULT_SECONDS = 120;
const DAY_SECONDS = 86_400;

const text = z.pipe(z.union([z.string(), z.number(), z.boolean()]), z.transform(String));
const texts = z.optional(z.record(z.string(), text));
const method = z.string().check(z.toUpperCase(), z.regex(/^(GET|HEAD|POST|PUT|PATCH|DELETE)$/));

const SHARED = { ...DEFINITION, timeout: z.optional(z.number().check(z.positive(), z.maximum(DAY_SECONDS))) };
const PROGRAM = {
  ...SHARED,
  command: z.array(z.union([text, z.array(text)])),
  cwd: z.optional(z.string()),
  env: texts,
  stdin: z.optional(z.string()),
};
const REQUEST = {
  ...SHARED,
  http: z.strictObject({
    method: z._default(method, 'GET'),
    url: z.string(),
    headers: texts,
    body: z.optional(z.union([z.record(z.string(), z.unknown()), z.array(z.unknown())])),
  }),
};

const EXPECTED = {
  timeout: 'a number of seconds above 0, and at most a day',
  command: 'a list of a program and its words, such as ["git", "status"]. No shell reads it',
  cwd: 'the path of a folder',
  env: 'an object of names and strings',
  stdin: 'text',
  http: 'an object with a "url" and any of "method" (GET, HEAD, POST, PUT, PATCH or DELETE), "headers" and "body" (an object or a list)',
};

/** Throws a `ConfigError` that names the key at fault. */
export function parseEntry(value: unknown): CustomEntry {
  const has = (key: string) => Object.hasOwn(Object(value) as object, key);
  if (has('name') && has('command') === has('http'))
    throw new ConfigError(`The entry needs a "command" or "http"${has('http') ? ', not both' : ''}.`);
  const written = has('http') ? readShape(value, REQUEST, EXPECTED) : readShape(value, PROGRAM, EXPECTED);
  const definition = toDefinition(written);
  const parameters = new Parameters(definition.inputSchema);
  const seconds = written.timeout ?? DEFAULT_SECONDS;
  if ('http' in written) {
    parameters.check(written.http, 'http');
    checkRequest(written.http, parameters);
    return { definition, seconds, action: { http: written.http } };
  }
  const { command, cwd, env, stdin } = written;
  parameters.check([command, env, stdin], 'command');
  checkCommand(command, parameters);
  if (argumentsIn(cwd).length > 0) throw new ConfigError('"cwd" cannot come from an argument.', 'cwd');
  return { definition, seconds, action: { command, cwd, env, stdin } };
}
