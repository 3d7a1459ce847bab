import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '../tools/tool';

export type Rule = string | { tool: string; args?: JsonObject };

export interface Rules {
  allow: readonly Rule[];
  ask: readonly Rule[];
  deny: readonly Rule[];
}

export function ruleText(rule: Rule): string {
  return typeof rule === 'string' ? rule : JSON.stringify(rule);
}

/** `tool` is `server/tool`, or a bare name for a tool without a server. */
export function ruleMatches(rule: Rule, tool: string, input: JsonObject): boolean {
  const { tool: pattern, args = {} } = typeof rule === 'string' ? { tool: rule } : rule;
  return (
    wildcard(pattern).test(tool) && Object.entries(args).every(([key, value]) => isDeepStrictEqual(input[key], value))
  );
}

function wildcard(pattern: string): RegExp {
  return new RegExp(`^${pattern.replace(/[\\^$.+?()[\]{}|]/g, '\\$&').replaceAll('*', '.*')}$`, 's');
}
