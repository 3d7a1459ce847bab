import * as z from 'zod/mini';
import { ConfigError } from '../config/error';
import type { InputDefinition } from '../config/variables';
import { digest } from '../storage/digest';
import { count } from '../text/count';
import { normalise } from './config/spellings';

/** A server's entry as it was written, and where. */
export interface ServerEntry {
  name: string;
  scope: 'user' | 'workspace';
  /** The folder that the server starts in, unless the entry names another. */
  folder: string;
  value: unknown;
  /** The file that holds it. The user's settings have no path. */
  file?: string;
  /** How its file wants each `${input:id}` to be asked for. */
  inputs?: InputDefinition[];
  /** What the user has switched off in the Servers view. */
  switches?: Switches;
  /** A debugger is attached, and may hold it at a breakpoint for any time. */
  isDebugged?: boolean;
}

export interface Switches {
  disabled?: boolean;
  disabledTools?: string[];
}

const text = z.pipe(z.union([z.string(), z.number(), z.boolean()]), z.transform(String));
const texts = z.record(z.string(), text);
const names = z.array(z.string());

const options = z.partial(
  z.object({
    disabled: z.boolean(),
    /** Seconds. */
    timeout: z.number().check(z.positive()),
    alwaysLoad: z.boolean(),
    disabledTools: names,
    enabledTools: names,
    /** Characters. */
    resultLimit: z.int().check(z.positive()),
  }),
);

const stdio = z.extend(options, {
  command: z.string().check(z.regex(/\S/)),
  args: z.optional(z.array(text)),
  env: z.optional(texts),
  envFile: z.optional(z.string()),
  cwd: z.optional(z.string()),
  watch: z.optional(z.array(z.string().check(z.regex(/\S/)))),
});

const oauth = z.partial(
  z.object({
    clientId: text,
    clientSecret: z.string(),
    scopes: names,
    callbackPort: z.int().check(z.minimum(1), z.maximum(65_535)),
  }),
);

const http = z.extend(options, {
  url: z.string().check(z.regex(/^(https?:\/\/\S|[$%])/i)),
  type: z.optional(z.enum(['http', 'sse'])),
  headers: z.optional(texts),
  envFile: z.optional(z.string()),
  oauth: z.optional(oauth),
});

/** The part of an entry that can change without a restart or fresh consent. */
export type ServerOptions = z.infer<typeof options>;
export type StdioConfig = z.infer<typeof stdio>;
export type HttpConfig = z.infer<typeof http>;
export type ServerConfig = StdioConfig | HttpConfig;

const EXPECTED = {
  command: 'the name or path of a program',
  args: 'a list of strings',
  env: 'an object of names and strings',
  envFile: 'the path of a file',
  cwd: 'the path of a folder',
  watch: 'a path or a glob, or a list of them',
  url: 'an address that starts with http:// or https://',
  type: '"stdio", "http" or "sse"',
  headers: 'an object of names and strings',
  oauth: 'an object with any of "clientId", "clientSecret", "scopes" and "callbackPort" (1 to 65535)',
  disabled: 'true or false',
  timeout: 'a number of seconds above 0',
  alwaysLoad: 'true or false',
  disabledTools: 'a list of tool names',
  enabledTools: 'a list of tool names',
  resultLimit: 'a whole number of characters above 0',
} satisfies Record<keyof StdioConfig | keyof HttpConfig, string>;

export const CONFIG_KEYS = Object.keys(EXPECTED);
const LARGEST_ENTRY = 20_000;

/** Reads an entry in any host's spelling. Variables stay as they are written. */
export function parseConfig(value: unknown): ServerConfig {
  if ((JSON.stringify(value) ?? '').length > LARGEST_ENTRY)
    throw new ConfigError(`The entry is longer than ${count(LARGEST_ENTRY, 'character')}.`);
  const entry = normalise(value);
  if ('command' in entry === 'url' in entry) {
    throw new ConfigError(`The entry needs a "command" or a "url"${'url' in entry ? ', not both' : ''}.`);
  }
  const { data, error } = ('command' in entry ? stdio : http).safeParse(entry);
  if (data) return data;
  const key = error.issues[0]!.path[0] as keyof typeof EXPECTED;
  throw new ConfigError(`"${key}" must be ${EXPECTED[key]}.`, key);
}

/** Like `parseConfig`, for callers to whom a bad entry is simply one with nothing in it. */
export function tryParseConfig(value: unknown): ServerConfig | undefined {
  try {
    return parseConfig(value);
  } catch {
    return undefined;
  }
}

/** An entry's options, with the user's switches on top. */
export function optionsOf({ value, switches = {}, isDebugged }: ServerEntry): ServerOptions {
  const entry = normalise(value);
  const written = options.safeParse(entry).data ?? { disabled: entry.disabled === true };
  return {
    ...written,
    ...(isDebugged && { timeout: Infinity }),
    disabled: switches.disabled || written.disabled,
    disabledTools: [...(written.disabledTools ?? []), ...(switches.disabledTools ?? [])],
  };
}

/** A hash of what an entry launches. Consent is given to it, and a server restarts only when it changes. */
export function launchKey({ name, scope, folder, value }: ServerEntry): string {
  const config = tryParseConfig(value);
  const launch = config && Object.entries(config).filter(([key]) => !(key in options.shape));
  return digest([name, scope, folder, launch ? Object.fromEntries(launch) : value]);
}
