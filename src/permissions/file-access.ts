import { basename, resolve } from 'node:path';
import { allowed, alwaysAsks, NO_RULE, permission, restriction, type Circumstances, type Finding } from './findings';
import { isGoverning } from './governing';
import { globAllows, globFor, globRestricts, isInAny, realPath } from './paths';
import { ruleGrant, type Rule } from './rules';
import { isLikelySecret } from './secrets';

export interface FileAccess {
  kind: 'read' | 'edit';
  path: string;
}

/** Why this access is denied or always asks, if it is. Both the path as given and where it leads count. */
export function guardFile({ kind, path }: FileAccess, now: Circumstances): Finding | undefined {
  const real = realPath(path);
  const names = [...new Set([resolve(path), real])];
  // An edit shows the file, so what restricts reading restricts editing too.
  const ruled = restriction(
    now.rules,
    (rule) => (rule.kind === kind || rule.kind === 'read') && names.some((name) => globRestricts(rule.glob, name, now)),
  );
  if (ruled) return ruled;
  if (kind === 'edit' && names.some((name) => isGoverning(name, now.governingFiles(), now)))
    return alwaysAsks(`${basename(real)} governs Patchbay or runs by itself, so a change to it always asks`);
  const secret = names.find(isLikelySecret);
  const named = () =>
    now.rules.allow.some((rule) => rule.kind === kind && isLikelySecret(rule.glob) && globAllows(rule.glob, real, now));
  return secret && !named() ? alwaysAsks(`${basename(secret)} may hold secrets`) : undefined;
}

/** Whether anything allows an access that nothing guards. */
export function permitFile({ kind, path }: FileAccess, now: Circumstances): Finding {
  const real = realPath(path);
  const inside = isInAny(now.folders, real);
  if (kind === 'read' && inside) return allowed('Reads inside the workspace');
  const allows = (rule: Rule) => rule.kind === kind && globAllows(rule.glob, real, now);
  return (
    permission(now, allows) ?? {
      action: 'ask',
      reason: inside ? NO_RULE : `${real} is outside the workspace`,
      remedy: ruleGrant(`${kind}(${globFor(real, now)})`, allows),
      wider: inside
        ? [
            {
              label: 'Allow workspace edits in this chat',
              span: 'in this chat',
              grant: { kind: 'rule', title: 'edit(**)' },
            },
          ]
        : [],
    }
  );
}
