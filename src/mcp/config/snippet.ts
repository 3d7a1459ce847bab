import { parseArgs } from 'node:util';
import { parseJsonc } from '../../config/jsonc';
import type { InputDefinition } from '../../config/variables';
import { isJsonObject } from '../../tools/tool';
import { parseConfig, type ServerConfig } from '../config';
import { launchOf, pairs, wordsOf } from './command-line';
import { isEntry, listServers } from './listing';
import { parseToml } from './toml';

/** A server that is not in any of Patchbay's places yet. */
export interface Draft {
  name: string;
  config: ServerConfig;
  inputs: InputDefinition[];
}

const LONGEST_SNIPPET = 100_000;
const LAUNCHER = /^(npx|bunx|pnpm|yarn|dlx|uvx?|pipx|node|bun|deno|python[\d.]*|docker|podman|run|cmd|\/c|mcp-remote)$/;
const SAYS_NOTHING = /^(mcp|server|www|api|index|main|dist|build|src|bin|latest|stdio|\d*)$/i;

/** The servers in what someone typed or pasted: a command line, an address, or a README's JSON, TOML or `mcp add`. */
export async function readSnippet(pasted: string): Promise<Draft[]> {
  if (pasted.length > LONGEST_SNIPPET) throw new Error('That is too long to be the entry of a server.');
  const text = pasted
    .trim()
    .replace(/^```(json[c5]?|toml|\w*sh|shell|console)?|```$/g, '')
    .trim()
    .replace(/^\$ /, '');
  const drafts = await draftsIn(text);
  if (drafts.length === 0) throw new Error('There is no server in that text.');
  return drafts;
}

async function draftsIn(text: string): Promise<Draft[]> {
  if (/^https?:\/\/\S+$/i.test(text)) return [draft({ url: text })];
  if (/^[ \t]*\[mcp_servers\b/m.test(text)) return fromContent({ mcp_servers: (await parseToml(text)).mcp_servers });
  if (/^(\{|\/[/*])/.test(text)) return fromContent(parseJsonc(text));
  if (/^"[^"]*"\s*:/.test(text)) return fromContent(parseJsonc(`{${text}\n}`));
  const words = wordsOf(text);
  const [, second, third = '', ...rest] = words;
  if (second === '--add-mcp') return fromContent(parseJsonc(third));
  if (second === 'mcp' && third === 'add-json') {
    const [name, json = ''] = readOptions(rest).positionals;
    return [draft(parseJsonc(json), name)];
  }
  return [second === 'mcp' && third === 'add' ? fromMcpAdd(rest) : draft(launchOf(words))];
}

function fromContent(content: unknown): Draft[] {
  const name = isJsonObject(content) && typeof content.name === 'string' ? content.name : undefined;
  if (isEntry(content)) return fromContent({ servers: { [name ?? suggestName(parseConfig(content))]: content } });
  return listServers(content, 'milliseconds').map((listed) => ({
    ...draft(listed.value, listed.name),
    inputs: listed.inputs,
  }));
}

function readOptions(args: string[]) {
  const one = (short?: string) => ({ type: 'string', ...(short && { short }) }) as const;
  const options = {
    transport: one('t'),
    scope: one('s'),
    url: one(),
    'client-id': one(),
    'bearer-token-env-var': one(),
    env: { ...one('e'), multiple: true },
    header: { ...one('H'), multiple: true },
  } as const;
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch {
    throw new Error(
      'That "mcp add" has an option that Patchbay does not know. Put -- before the command of the server.',
    );
  }
}

/** The command that Claude Code, Codex and Gemini CLI share. */
function fromMcpAdd(args: string[]): Draft {
  const { values, positionals } = readOptions(args);
  const [name, ...rest] = positionals;
  const url = values.url ?? (/^https?:/i.test(rest[0] ?? '') ? rest[0] : undefined);
  if (!url) {
    const launch = launchOf(rest);
    return draft({ ...launch, env: { ...pairs(values.env ?? [], '='), ...launch.env } }, name);
  }
  const entry = {
    url,
    type: values.transport,
    headers: pairs(values.header ?? [], ':'),
    bearer_token_env_var: values['bearer-token-env-var'],
    oauth: { clientId: values['client-id'] },
  };
  return draft(entry, name);
}

function draft(value: unknown, name?: string): Draft {
  const config = parseConfig(value);
  return { name: name ?? suggestName(config), config, inputs: [] };
}

function suggestName(config: ServerConfig): string {
  const telling = (parts: string[]) => parts.filter((part) => !SAYS_NOTHING.test(part));
  const host = (url: string) => telling((URL.parse(url)?.hostname ?? '').replace(/\.[a-z]+$/, '').split('.')).at(-1);
  if ('url' in config) return host(config.url) ?? 'server';
  const words = [config.command, ...(config.args ?? [])];
  const program =
    words.find((word) => !LAUNCHER.test(word.split(/[/\\]/).at(-1)!) && !/^-|=|^[A-Z_]+$/.test(word)) ?? '';
  if (/^https?:/.test(program)) return host(program) ?? 'server';
  const names = program
    .replace(/(?<=\w)[@:][\w.^~-]+$|\.\w+$/, '')
    .split(/[/\\@]/)
    .map((segment) => telling(segment.split(/[-_.]/)).join('-'));
  return names.findLast(Boolean) ?? 'server';
}
