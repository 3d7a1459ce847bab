import { count } from '../text/count';
import type { Call } from '../tools/dispatch';
import type { ToolResult } from '../tools/tool';
import type { AgentSettings } from './services';

const SAME_FAILURES = 4;

/** Pauses a turn that has run away. */
export class Limits {
  #steps = 0;
  #dollars = 0;
  #failure = { calls: '', times: 0 };

  countStep(): void {
    this.#steps++;
  }

  countSpend(dollars = 0): void {
    this.#dollars += dollars;
  }

  countRound(calls: readonly Call[], results: readonly ToolResult[]): void {
    const failed = results.every(({ isError }) => isError)
      ? JSON.stringify(calls.map(({ name, input }) => [name, input]))
      : '';
    this.#failure = { calls: failed, times: failed && failed === this.#failure.calls ? this.#failure.times + 1 : 1 };
  }

  /** Why the turn must pause before its next request, if it must. */
  reached({ maxSteps, maxSpend }: AgentSettings): string | undefined {
    if (this.#steps >= maxSteps) return `Paused after ${count(this.#steps, 'step')} (patchbay.maxSteps).`;
    if (this.#dollars >= maxSpend)
      return `Paused after spending about $${this.#dollars.toFixed(2)} (patchbay.maxSpend).`;
    if (this.#failure.times >= SAME_FAILURES) return `Paused: the same call failed ${SAME_FAILURES} times in a row.`;
    return undefined;
  }
}
