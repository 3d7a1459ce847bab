const SHORTEST_PART = 3;
const LONGEST_COMPOUND = 40;
const PLAIN_WORD = /^[a-z]{3,24}$/;
/** In anything shorter, a guess is most likely another word altogether. */
const SHORTEST_GUESS = 4;
const SHORTEST_WITH_TWO_SLIPS = 8;

/** The words that a search can match, for working out what an unknown one was meant to be. */
export class Vocabulary {
  /** People seldom get the first letter wrong. */
  readonly #byInitial = new Map<string, Set<string>>();

  add(word: string): void {
    const initial = word[0]!;
    if (PLAIN_WORD.test(word)) this.#byInitial.set(initial, (this.#byInitial.get(initial) ?? new Set()).add(word));
  }

  /** The words that `typed` is the start of, or a slip of the fingers away from: two slips, if it is long. */
  near(typed: string): string[] {
    if (!PLAIN_WORD.test(typed)) return [];
    const start = typed.replace(/s$/, '');
    const [close, further]: [string[], string[]] = [[], []];
    for (const word of this.#byInitial.get(typed[0]!) ?? []) {
      if (isSlip(typed, word) || abbreviates(start, word)) close.push(word);
      else if (typed.length >= SHORTEST_WITH_TWO_SLIPS && isWithin(2, typed, word)) further.push(word);
    }
    return close.length > 0 ? close : further;
  }
}

function abbreviates(start: string, word: string): boolean {
  return start.length >= SHORTEST_GUESS && word.length > start.length + 2 && word.startsWith(start);
}

function isSlip(typed: string, word: string): boolean {
  return Math.max(typed.length, word.length) >= SHORTEST_GUESS && isWithin(1, typed, word);
}

/** Whether so many letters added, dropped, changed or swapped with the next turn `a`, from `i` on, into `b` from `j` on. */
function isWithin(slips: number, a: string, b: string, i = 0, j = 0): boolean {
  if (Math.abs(a.length - i - (b.length - j)) > slips) return false;
  while (i < a.length && a[i] === b[j]) [i, j] = [i + 1, j + 1];
  if (i >= a.length && j >= b.length) return true;
  if (slips === 0) return false;
  const after = (inA: number, inB: number) => isWithin(slips - 1, a, b, i + inA, j + inB);
  return after(1, 1) || after(1, 0) || after(0, 1) || (a[i] === b[j + 1] && a[i + 1] === b[j] && after(2, 2));
}

/** `word` as the known words that were run together to make it, such as "nodepool". */
export function unglued(word: string, known: (part: string) => boolean): string[] | undefined {
  if (word.length > LONGEST_COMPOUND) return undefined;
  // For each position, the fewest known words that lead up to it.
  const ways: (string[] | undefined)[] = [[]];
  for (let start = 0; start < word.length; start++) {
    const before = ways[start];
    if (!before) continue;
    for (let end = start + SHORTEST_PART; end <= word.length; end++) {
      const part = word.slice(start, end);
      if (part !== word && known(part) && before.length + 1 < (ways[end]?.length ?? Infinity))
        ways[end] = [...before, part];
    }
  }
  return ways[word.length];
}
