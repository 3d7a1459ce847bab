const compact = new Intl.NumberFormat('en-US', { notation: 'compact' });

/** Characters that reorder or hide text could make a card show something other than what will run. */
const INVISIBLE = /[^\P{C}\n\t]/gu;

export function visible(text: string): string {
  return text.replace(INVISIBLE, (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`);
}

/** "950", "12K". */
export const roughly = (amount: number) => compact.format(amount);

export const plural = (amount: number, noun: string) => `${roughly(amount)} ${noun}${amount === 1 ? '' : 's'}`;

export function duration(milliseconds: number): string {
  if (milliseconds < 1000) return `${milliseconds} ms`;
  if (milliseconds < 60_000) return `${(milliseconds / 1000).toFixed(1)} s`;
  return `${Math.round(milliseconds / 60_000)} min`;
}

export const money = (dollars: number) => (dollars > 0 && dollars < 0.01 ? '<$0.01' : `$${dollars.toFixed(2)}`);

export const fileName = (path: string) => path.split(/[\\/]/).at(-1)!;
