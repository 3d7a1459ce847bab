import { Policy } from '../permissions/policy';
import type { Rule, Rules } from '../permissions/rules';
import { isJsonObject } from '../tools/tool';
import type { Feature } from './feature';
import { scopedSetting, type Scoped } from './settings';

export function workspacePolicy(storage: string, _features: readonly Feature[]): Policy {
  return new Policy(permissionRules, storage);
}

function permissionRules(): Rules {
  const scopes = scopedSetting('permissions');
  const listed = (kind: keyof Rules, from: Scoped[]) =>
    from.flatMap(({ value }) => (isJsonObject(value) ? (value[kind] ?? []) : [])).filter(isRule);
  const user = scopes.filter(({ scope }) => scope === 'user');
  return { allow: listed('allow', user), ask: listed('ask', scopes), deny: listed('deny', scopes) };
}

function isRule(rule: unknown): rule is Rule {
  return (
    typeof rule === 'string' || (isJsonObject(rule) && typeof rule.tool === 'string' && isJsonObject(rule.args ?? {}))
  );
}
