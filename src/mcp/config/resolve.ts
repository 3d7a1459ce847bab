import { existsSync } from 'node:fs';
import { unescape } from 'node:querystring';
import { parseEnv } from 'node:util';
import { ConfigError } from '../../config/error';
import { readText } from '../../config/read-text';
import { holdsOwnKey } from '../../config/secrets';
import { absolutePath, expand, located, withHome, type VariableScope } from '../../config/variables';
import { parseConfig, type HttpConfig, type ServerConfig, type StdioConfig } from '../config';
import { launchOf, wordsOf } from './command-line';
import { liftSecrets } from './lift-secrets';

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_VALUE = /^[\t\x20-\x7e\xa0-\xff]*$/;

/** An entry as it is launched: variables filled in, `envFile` read, paths absolute. */
export async function resolveConfig(value: unknown, scope: VariableScope): Promise<ServerConfig> {
  const { envFile, ...written } = parseConfig(value);
  const own = envFile ? variablesIn(absolutePath(await expand(envFile, scope), scope), scope.env) : {};
  const config = await ('command' in written
    ? resolveStdio(written, { ...scope, own })
    : resolveHttp(written, { ...scope, own }));
  for (const secret of Object.values(liftSecrets(config).secrets)) if (secret) scope.remember(secret);
  return config;
}

/** What an `envFile` sets, less Patchbay's own key. */
export function variablesIn(path: string, env: NodeJS.ProcessEnv): Record<string, string> {
  const text = readText(path);
  if (text === undefined) throw new ConfigError(`There is no file at ${path}, which "envFile" names.`, 'envFile');
  // Node's parser runs lines together after a lone CR, a line of spaces or an indented comment.
  const lines = text.replace(/\r\n?/g, '\n').replace(/^[ \t]+(?=#|$)/gm, '');
  const variables = Object.entries(parseEnv(lines) as Record<string, string>);
  return Object.fromEntries(variables.filter(([, value]) => !holdsOwnKey(value, env)));
}

/** The entry with its arguments out of `command`, if that is a whole command line and not a path with spaces in it. */
export function withCommandSplit(config: StdioConfig, scope: VariableScope): StdioConfig {
  const line = config.command.trim();
  const exists = (path: string) => existsSync(located(path, { ...scope, folder: cwdOf(config, scope) }));
  if (!/^["']|\s/.test(line.replace(/\$\{[^{}]*\}/g, 'x')) || exists(line)) return { ...config, command: line };
  const firstWord = line.split(/\s/)[0]!;
  const isMissingPath = /^[^"'=]*[/\\]/.test(firstWord) && !exists(firstWord) && !/\s-/.test(line);
  if (isMissingPath) return { ...config, command: line };
  const { command, args, env } = launchOf(wordsOf(line));
  return { ...config, command, args: [...args, ...(config.args ?? [])], env: { ...config.env, ...env } };
}

export function cwdOf({ cwd = '.' }: StdioConfig, scope: VariableScope): string {
  return located(cwd, scope);
}

async function resolveStdio(written: StdioConfig, scope: VariableScope): Promise<StdioConfig> {
  const { command, args = [], cwd = '.', env: given = {}, ...options } = withCommandSplit(written, scope);
  const env = { ...scope.own, ...(await expand(given, scope)) };
  const launch = await expand({ command, args, cwd }, { ...scope, own: env });
  return {
    ...options,
    command: withHome(launch.command, scope.env),
    args: launch.args.map((argument) => (argument.startsWith('~/') ? withHome(argument, scope.env) : argument)),
    cwd: absolutePath(launch.cwd, scope),
    env,
  };
}

async function resolveHttp(written: HttpConfig, scope: VariableScope): Promise<HttpConfig> {
  const {
    url,
    headers = {},
    oauth,
  } = await expand({ url: written.url, headers: written.headers, oauth: written.oauth }, scope);
  const address = URL.parse(url);
  if (!address || !/^https?:$/.test(address.protocol)) {
    throw new ConfigError(`"url" does not come to an http or https address: ${written.url}`, 'url');
  }
  for (const [name, value] of Object.entries(headers)) {
    if (HEADER_NAME.test(name) && HEADER_VALUE.test(value)) continue;
    throw new ConfigError(`The header "${name}" has a line break or another character that HTTP forbids.`, 'headers');
  }
  // fetch refuses an address with a password in it.
  if (address.username) {
    const credentials = unescape(`${address.username}:${address.password}`);
    headers.Authorization ??= `Basic ${Buffer.from(credentials).toString('base64')}`;
    address.username = address.password = '';
  }
  return { ...written, url: address.href, headers, ...(oauth && { oauth }) };
}
