import type { Usage } from '../conversation/usage';
import { count } from '../text/count';
import type { Call } from '../tools/dispatch';
import type { ToolResult } from '../tools/tool';
import type { AgentSettings } from './services';

const SAME_FAILURES = 4;

/** Pauses a turn that has run away. */
export class Limits {
  #steps = 0;
  readonly #dollarsBefore: number;
  /** How often each round of calls has failed since one succeeded. */
  readonly #failures = new Map<string, number>();

  constructor(private readonly usage: Usage) {
    this.#dollarsBefore = usage.knownDollars;
  }

  countStep(): void {
    this.#steps++;
  }

  countRound(calls: readonly Call[], results: readonly ToolResult[]): void {
    if (!results.every(({ isError }) => isError)) return this.#failures.clear();
    const round = JSON.stringify(calls.map(({ name, input }) => [name, input]));
    this.#failures.set(round, (this.#failures.get(round) ?? 0) + 1);
  }

  /** Why the turn must pause before its next request, if it must. */
  reached({ maxSteps, maxSpend }: AgentSettings): string | undefined {
    const spent = this.usage.knownDollars - this.#dollarsBefore;
    if (this.#steps >= maxSteps) return `Paused after ${count(this.#steps, 'step')} (patchbay.maxSteps).`;
    if (spent >= maxSpend) return `Paused after spending about $${spent.toFixed(2)} (patchbay.maxSpend).`;
    if (Math.max(...this.#failures.values()) >= SAME_FAILURES)
      return `Paused: the same call failed ${SAME_FAILURES} times.`;
    return undefined;
  }
}
