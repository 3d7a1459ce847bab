import { join } from 'node:path';
import { Records } from '../storage/records';
import type { ChatScope, Effect, JsonObject, Tool } from '../tools/tool';
import { ruleMatches, ruleText, type Rule, type Rules } from './rules';

/** A call that is ready to run. */
export interface Proposal {
  tool: Tool;
  /** Of the tool's definition. A grant holds for that definition only. */
  fingerprint: string;
  input: JsonObject;
  effects: readonly Effect[];
  chat: ChatScope;
}

export type Verdict =
  | { action: 'allow' | 'deny'; reason: string }
  | { action: 'ask'; reason: string; offers: Offer[]; change?: { before: string; after: string } };

/** A way to allow more than this one call. */
export interface Offer {
  label: string;
  /** Exactly what will be saved, and for how long. */
  detail: string;
  accept(): void;
}

interface Grant {
  fingerprint: string;
  definition: string;
}

/** Decides every call. Deny beats ask beats allow, and a call with any effect asks unless something allows it. */
export class Policy {
  readonly #workspaceGrants: Records<Grant>;

  constructor(
    private readonly rules: () => Rules,
    workspaceStorage: string,
  ) {
    this.#workspaceGrants = new Records(join(workspaceStorage, 'grants'));
  }

  async judge({ tool, fingerprint, input, effects, chat }: Proposal): Promise<Verdict> {
    const name = tool.server === undefined ? tool.name : `${tool.server}/${tool.name}`;
    const rules = this.rules();
    const match = (list: readonly Rule[]) => list.find((rule) => ruleMatches(rule, name, input));

    const denying = match(rules.deny);
    if (denying) return { action: 'deny', reason: `Denied by the rule ${ruleText(denying)}` };
    const asking = match(rules.ask);
    if (asking) return { action: 'ask', reason: `The rule ${ruleText(asking)} always asks`, offers: [] };
    if (effects.length === 0) return { action: 'allow', reason: 'Has no effects' };
    const allowing = tool.provider.scope !== 'workspace' && match(rules.allow);
    if (allowing) return { action: 'allow', reason: `Allowed by the rule ${ruleText(allowing)}` };

    const key = `${tool.provider.id} ${name}`;
    const scopes = [
      { label: 'Allow in this chat', where: 'in this chat', grants: new Records<Grant>(join(chat.folder, 'grants')) },
      { label: 'Always allow', where: 'in this workspace', grants: this.#workspaceGrants },
    ];
    const granting = scopes.find(({ grants }) => grants.get(key)?.fingerprint === fingerprint);
    if (granting) return { action: 'allow', reason: `You allowed ${name} ${granting.where}` };

    const definition = JSON.stringify({ description: tool.description, inputSchema: tool.inputSchema }, null, 2);
    const outdated = scopes.map(({ grants }) => grants.get(key)).find(Boolean);
    return {
      action: 'ask',
      reason: outdated ? 'Its definition has changed since you allowed it' : 'No rule allows this yet',
      change: outdated && { before: outdated.definition, after: definition },
      offers: scopes.map(({ label, where, grants }) => ({
        label,
        detail: `Allows ${name} ${where}, with any arguments`,
        accept: () => grants.set(key, { fingerprint, definition }),
      })),
    };
  }
}
