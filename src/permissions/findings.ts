import type { Grant, HeldGrant, Span } from './grants';
import type { Places } from './paths';
import { parseRule, type Rule, type Rules } from './rules';

/** Everything that a decision rests on, as it is at one moment. */
export interface Circumstances extends Places {
  readonly rules: Rules;
  readonly grants: readonly HeldGrant[];
  readonly isTrusted: boolean;
  /** Slow to work out, and needed only for an edit. */
  governingFiles(): readonly string[];
}

/** A ruling on one thing that a call would do. */
export interface Finding {
  action: 'allow' | 'ask' | 'deny';
  reason: string;
  /** What would allow it from now on. Without it an ask is firm, and can be answered for one call only. */
  remedy?: Grant;
  /** Further ways to allow it. */
  wider?: WiderGrant[];
  change?: { before: string; after: string };
}

export interface WiderGrant {
  label: string;
  span: Span;
  grant: Grant;
}

export const NO_RULE = 'No rule allows this yet';

export const allowed = (reason: string): Finding => ({ action: 'allow', reason });
export const alwaysAsks = (reason: string): Finding => ({ action: 'ask', reason });
export const granted = ({ title, span }: HeldGrant): Finding => allowed(`You allowed ${title} ${span}`);

/** The first deny or ask rule that matches. */
export function restriction(rules: Rules, matches: (rule: Rule) => boolean): Finding | undefined {
  const denying = rules.deny.find(matches);
  if (denying) return { action: 'deny', reason: `Denied by the rule ${denying.text}` };
  const asking = rules.ask.find(matches);
  return asking && alwaysAsks(`The rule ${asking.text} always asks`);
}

/** The first allow rule that matches, written or clicked. */
export function permission({ rules, grants }: Circumstances, matches: (rule: Rule) => boolean): Finding | undefined {
  const written = rules.allow.find(matches);
  if (written) return allowed(`Allowed by the rule ${written.text}`);
  const clicked = grants.find(({ kind, title }) => kind === 'rule' && matches(parseRule(title)));
  return clicked && granted(clicked);
}
