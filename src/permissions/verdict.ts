import type { Finding, WiderGrant } from './findings';
import type { Grant, Grants, Span } from './grants';

export type Verdict =
  | { action: 'allow' | 'deny'; reason: string }
  | { action: 'ask'; reason: string; offers: Offer[]; change?: { before: string; after: string } };

/** A way to allow more than this one call. */
interface Offer {
  label: string;
  /** Exactly what will be saved, and for how long. */
  detail: string;
  accept(): void;
}

/** The strictest finding decides. */
export function verdictOn(findings: readonly Finding[], grants: Grants): Verdict {
  const denial = findings.find(({ action }) => action === 'deny');
  if (denial) return { action: 'deny', reason: denial.reason };
  const asks = findings.filter(({ action }) => action === 'ask');
  if (asks.length === 0) return { action: 'allow', reason: reasons(findings) || 'Has no effects' };
  const firm = asks.filter(({ remedy }) => !remedy);
  if (firm.length > 0) return { action: 'ask', reason: reasons(firm), offers: [] };

  const offer = (label: string, span: Span, given: Grant[]): Offer => ({
    label,
    detail: `Allows ${distinct(given.map(({ title }) => title)).join(' and ')} ${span}`,
    accept: () => given.forEach((grant) => grants.add(span, grant)),
  });
  const remedies = asks.map(({ remedy }) => remedy!);
  const helpsAll = ({ label }: WiderGrant) => asks.every(({ wider }) => wider?.some((each) => each.label === label));
  return {
    action: 'ask',
    reason: reasons(asks),
    change: asks.find(({ change }) => change)?.change,
    offers: [
      offer('Allow in this chat', 'in this chat', remedies),
      offer('Always allow', 'in this workspace', remedies),
      ...(asks[0]!.wider ?? []).filter(helpsAll).map(({ label, span, grant }) => offer(label, span, [grant])),
    ],
  };
}

const distinct = (texts: string[]) => [...new Set(texts)];
const reasons = (findings: readonly Finding[]) => distinct(findings.map(({ reason }) => reason)).join('. ');
