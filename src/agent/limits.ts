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
  #failure = { calls: '', times: 0 };

  constructor(private readonly usage: Usage) {
    this.#dollarsBefore = usage.knownDollars;
  }

  countStep(): void {
    this.#steps++;
  }

  countRound(calls: readonly Call[], results: readonly ToolResult[]): void {
    const failed = results.every(({ isError }) => isError)
      ? JSON.stringify(calls.map(({ name, input }) => [name, input]))
      : '';
    this.#failure = { calls: failed, times: failed && failed === this.#failure.calls ? this.#failure.times + 1 : 1 };
  }

  /** Why the turn must pause before its next request, if it must. */
  reached({ maxSteps, maxSpend }: AgentSettings): string | undefined {
    const spent = this.usage.knownDollars - this.#dollarsBefore;
    if (this.#steps >= maxSteps) return `Paused after ${count(this.#steps, 'step')} (patchbay.maxSteps).`;
    if (spent >= maxSpend) return `Paused after spending about $${spent.toFixed(2)} (patchbay.maxSpend).`;
    if (this.#failure.times >= SAME_FAILURES) return `Paused: the same call failed ${SAME_FAILURES} times in a row.`;
    return undefined;
  }
}
