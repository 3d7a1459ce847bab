import { isDeepStrictEqual } from 'node:util';
import { describeError } from '../text/errors';
import { isJsonObject, type JsonObject } from '../tools/tool';
import { commandPattern, type CommandPattern } from './shell/patterns';
import { wildcard } from './wildcard';

export const ACTIONS = ['deny', 'ask', 'allow'] as const;
export type Action = (typeof ACTIONS)[number];

/** As the user wrote them. */
export type RuleLists = Record<Action, readonly unknown[]>;

export type Rule = { text: string } & (
  | { kind: 'tool'; name: RegExp; args: JsonObject }
  | { kind: 'bash'; pattern: CommandPattern }
  | { kind: 'read' | 'edit'; glob: string }
);

export interface MalformedRule {
  action: Action;
  text: string;
  problem: string;
}

export type Rules = Record<Action, Rule[]> & { malformed: MalformedRule[] };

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
        rules[action].push(parseRule(written));
      } catch (error) {
        rules.malformed.push({ action, text: JSON.stringify(written), problem: describeError(error) });
      }
    }
  }
  return rules;
}

export function parseRule(written: unknown): Rule {
  if (isJsonObject(written)) {
    const { tool, args = {}, ...unknown } = written;
    if (typeof tool !== 'string' || !isJsonObject(args) || Object.keys(unknown).length > 0) throw new Error(FORMS);
    return { kind: 'tool', text: JSON.stringify(written), name: toolPattern(tool), args };
  }
  if (typeof written !== 'string') throw new Error(FORMS);
  const text = written.trim();
  const [, kind, inside] = /^(bash|read|edit)\((.*)\)$/s.exec(text) ?? [];
  if (inside === undefined) return { kind: 'tool', text, name: toolPattern(text), args: {} };
  if (!inside.trim()) throw new Error('Its brackets are empty.');
  if (kind === 'bash') return { kind, text, pattern: commandPattern(inside) };
  if (inside.startsWith('!')) throw new Error('A glob cannot be negated. Use a rule in another list.');
  return { kind: kind as 'read' | 'edit', text, glob: inside.replace(/^\s+|(?<!\\)\s+$/g, '') };
}

function toolPattern(name: string): RegExp {
  if (name.startsWith('mcp__')) throw new Error("Write a server's tool as server/tool.");
  // A server's name may be anything, and a tool without a server has a plain one.
  if (!/^([\w*.-]+|(?!\w+\().+\/.+)$/.test(name)) throw new Error(FORMS);
  return wildcard(name.split('*'));
}

/** `tool` is `server/tool`, or a bare name for a tool without a server. */
export function matchesCall(rule: Rule, tool: string, input: JsonObject): boolean {
  return (
    rule.kind === 'tool' &&
    rule.name.test(tool) &&
    Object.entries(rule.args).every(([key, value]) => isDeepStrictEqual(input[key], value))
  );
}
