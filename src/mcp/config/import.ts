import { parseJsonc } from '../../config/jsonc';
import { readText } from '../../config/read-text';
import { parseRules } from '../../permissions/rules';
import { describeError } from '../../text/errors';
import { isJsonObject, type JsonObject } from '../../tools/tool';
import { parseConfig } from '../config';
import { ignoredKeys } from './findings';
import { listServers } from './listing';
import { hostFiles, type HostFile, type Machine } from './other-hosts';
import type { Draft } from './snippet';
import { parseToml } from './toml';

/** What other hosts have that Patchbay can take over. Their approvals are never part of it. */
export interface Importable {
  servers: (Draft & { from: HostFile; leftBehind: string[] })[];
  denials: { from: HostFile; rules: string[] }[];
  /** Files, entries and rules that could not be read, each with the reason. */
  problems: string[];
}

/** Claude Code keeps its history in the same file as its servers. */
const MOST_MEGABYTES = 50;

export async function findImportable(machine: Machine): Promise<Importable> {
  const found: Importable = { servers: [], denials: [], problems: [] };
  for (const file of hostFiles(machine)) {
    try {
      const text = readText(file.path, MOST_MEGABYTES);
      if (text === undefined) continue;
      const content = object(file.path.endsWith('.toml') ? await parseToml(text) : parseJsonc(text));
      collectServers(content, file, machine.folder, found);
      collectDenials(content, file, found);
    } catch (error) {
      found.problems.push(`${file.path}: ${describeError(error)}`);
    }
  }
  return found;
}

/**
 * Deny rules, each also for the name that its server has here. That may be a new one, and Claude Code's rules write
 * an underscore for every character that a tool's name cannot have.
 */
export function followingNames(rules: string[], servers: { former: string; name: string }[]): string[] {
  const copies = servers.flatMap(({ former, name }) => {
    const prefix = `${former.replace(/[^\w-]/g, '_')}/`;
    return rules.filter((rule) => rule.startsWith(prefix)).map((rule) => `${name}/${rule.slice(prefix.length)}`);
  });
  return [...new Set([...rules, ...copies])];
}

function collectServers(content: JsonObject, from: HostFile, folder: string | undefined, found: Importable): void {
  const { mcpServers, servers, mcp_servers, inputs, projects, mcp } = content;
  const project = object(folder && object(projects)[folder]);
  const off = new Set([...strings(project.disabledMcpServers), ...strings(object(mcp).excluded)]);
  const { allowed } = object(mcp);
  const isOff = (name: string) => off.has(name) || (Array.isArray(allowed) && !allowed.includes(name));
  const list = (all: unknown, scope: HostFile['scope']) =>
    listServers({ servers: object(all), inputs }, from.unit).map((listed) => ({ ...listed, scope }));
  // Made global, one project's server would start in every folder, on that folder's files.
  const listed = [
    ...list({ ...object(mcpServers), ...object(servers), ...object(mcp_servers) }, from.scope),
    ...list(project.mcpServers, 'workspace'),
  ];
  for (const { name, value, inputs: asked, scope } of listed) {
    try {
      const config = { ...parseConfig(value), ...(isOff(name) && { disabled: true }) };
      found.servers.push({ name, config, inputs: asked, from: { ...from, scope }, leftBehind: ignoredKeys(value) });
    } catch (error) {
      found.problems.push(`${name} in ${from.path}: ${describeError(error)}`);
    }
  }
}

function collectDenials(content: JsonObject, from: HostFile, found: Importable): void {
  const rules = strings(object(content.permissions).deny).flatMap((theirs) => {
    const ours = fromClaudeRule(theirs);
    // A malformed deny rule would make every call ask.
    if (ours && parseRules({ deny: [ours], ask: [], allow: [] }).malformed.length === 0) return ours;
    found.problems.push(`${from.path}: Patchbay has no rule like the deny rule ${theirs}.`);
    return [];
  });
  if (rules.length > 0) found.denials.push({ from, rules: [...new Set(rules)] });
}

function fromClaudeRule(rule: string): string | undefined {
  const mcp = /^mcp__(.+?)(?:__(.+))?$/.exec(rule);
  if (mcp) return `${mcp[1]}/${mcp[2] ?? '*'}`;
  const [, tool, pattern] = /^(\w+)(?:\((.+)\))?$/s.exec(rule) ?? [];
  if (tool === 'Bash') return pattern ? `bash(${pattern.replace(/:\*$/, ' *')})` : 'bash';
  if (tool !== 'Read' && tool !== 'Edit' && tool !== 'Write') return undefined;
  // There, //a is absolute, /a and ./a start at the project, and a bare name matches at any depth.
  const glob = pattern?.includes('/') ? pattern.replace(/^\.?\//, '').replace(/\/$/, '/**') : `**/${pattern ?? '*'}`;
  return `${tool === 'Read' ? 'read' : 'edit'}(${glob})`;
}

const object = (value: unknown): JsonObject => (isJsonObject(value) ? value : {});
const strings = (value: unknown) => (Array.isArray(value) ? value.filter((item) => typeof item === 'string') : []);
