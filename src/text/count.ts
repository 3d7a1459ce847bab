/** "1 tool", "2,988 tools". */
export function count(amount: number, noun: string): string {
  // The first use of a locale takes several milliseconds.
  const digits = amount < 1_000 ? String(amount) : amount.toLocaleString('en-US');
  return `${digits} ${noun}${amount === 1 ? '' : 's'}`;
}

const CHARACTERS_PER_TOKEN = 3;

/** A rough size for budgets and the meter. Bills come from the API's own figures. */
export function estimateTokens(text: { length: number }): number {
  return Math.ceil(text.length / CHARACTERS_PER_TOKEN);
}
