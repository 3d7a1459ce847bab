import { isDeepStrictEqual } from 'node:util';
import { clip } from '../text/clip';
import { count } from '../text/count';
import { describeError } from '../text/errors';
import { isJsonObject, type JsonObject } from '../tools/tool';
import type { Grant } from './grants';
import { readGlob } from './paths';
import { commandPattern, type CommandPattern } from './shell/patterns';
import { fitsWildcard, type Wildcard } from './wildcard';

export const ACTIONS = ['deny', 'ask', 'allow'] as const;
type Action = (typeof ACTIONS)[number];

/** As the user wrote them. */
export type RuleLists = Record<Action, readonly unknown[]>;

export type Rule = { text: string } & (
  | { kind: 'tool'; name: Wildcard; args: JsonObject }
  | { kind: 'bash'; pattern: CommandPattern }
  | { kind: 'read' | 'edit'; glob: string }
);

interface MalformedRule {
  action: Action;
  text: string;
  problem: string;
}

export type Rules = Record<Action, Rule[]> & { malformed: MalformedRule[] };

const LONGEST_RULE = 2_000;
const FORMS = 'Write server/tool, a tool name, bash(pattern), read(glob), edit(glob) or {"tool": …, "args": {…}}.';

/** The `permissions` setting of each scope, added up. Only the user's can allow. */
export function ruleLists(scopes: readonly { scope: 'user' | 'workspace'; value: unknown }[]): RuleLists {
  const listed = (action: Action) =>
    scopes.flatMap(({ scope, value }): unknown => {
      if (action === 'allow' && scope !== 'user') return [];
      // What is not one of the three lists may have been meant to deny, and is reported as a malformed deny rule.
      if (!isJsonObject(value)) return action === 'deny' ? [[value]] : [];
      const strays = Object.entries(value).filter(([key]) => action === 'deny' && !isAction(key));
      return [value[action] ?? [], strays.map(([key, list]) => ({ [key]: list }))].flat();
    });
  return { deny: listed('deny'), ask: listed('ask'), allow: listed('allow') };
}

const isAction = (key: string) => ACTIONS.some((action) => action === key);

export function parseRules(lists: RuleLists): Rules {
  const rules: Rules = { deny: [], ask: [], allow: [], malformed: [] };
  for (const action of ACTIONS) {
    for (const written of lists[action]) {
      try {
        rules[action].push(...(action === 'allow' ? [written] : readings(written)).map(parseRule));
      } catch (error) {
        rules.malformed.push({ action, text: clip(JSON.stringify(written), 200), problem: describeError(error) });
      }
    }
  }
  return rules;
}

/** Other hosts write `bash(git push:*)` for `bash(git push *)`, and a restriction must hold whichever was meant. */
function readings(written: unknown): unknown[] {
  return typeof written === 'string'
    ? [...new Set([written.replace(/^(\s*bash\(.*):\*\)/, '$1 *)'), written])]
    : [written];
}

export function parseRule(written: unknown): Rule {
  if (isJsonObject(written)) {
    const { tool, args = {}, ...unknown } = written;
    if (typeof tool !== 'string' || !isJsonObject(args) || Object.keys(unknown).length > 0) throw new Error(FORMS);
    return { kind: 'tool', text: JSON.stringify(written), name: toolPattern(tool), args };
  }
  if (typeof written !== 'string') throw new Error(FORMS);
  if (written.length > LONGEST_RULE) throw new Error(`It is over ${count(LONGEST_RULE, 'character')} long.`);
  const text = written.trim();
  const [, kind, inside] = /^(bash|read|edit)\((.*)\)$/s.exec(text) ?? [];
  if (inside === undefined) return { kind: 'tool', text, name: toolPattern(text), args: {} };
  if (!inside.trim()) throw new Error('Its brackets are empty.');
  if (kind === 'bash' && /^\S+:\*$/.test(inside)) throw new Error('Write " *" with a space to match further words.');
  if (kind === 'bash') return { kind, text, pattern: commandPattern(inside) };
  return { kind: kind as 'read' | 'edit', text, glob: readGlob(inside) };
}

function toolPattern(name: string): Wildcard {
  if (name.startsWith('mcp__')) throw new Error("Write a server's tool as server/tool.");
  if (/^(read|edit|Bash|Read|Edit|Write)$/.test(name)) throw new Error('Write bash, read(**) or edit(**).');
  // A server's name may be anything, and a tool without a server has a plain one.
  if (!/^([\w*.-]+|(?!\w+\().+\/.+)$/.test(name)) throw new Error(FORMS);
  return name.split('*');
}

/** The grant of a rule, unless the rule would not parse or would not allow what it is offered for. */
export function ruleGrant(title: string, allows: (rule: Rule) => boolean): Grant | undefined {
  return parseRules({ allow: [title], ask: [], deny: [] }).allow.some(allows) ? { kind: 'rule', title } : undefined;
}

/** `tool` is `server/tool`, or a bare name for a tool without a server. */
export function matchesCall(rule: Rule, tool: string, input: JsonObject): boolean {
  return (
    rule.kind === 'tool' &&
    fitsWildcard(rule.name, tool) &&
    Object.entries(rule.args).every(([key, value]) => isDeepStrictEqual(input[key], value))
  );
}
