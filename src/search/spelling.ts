const LETTERS = Array.from('abcdefghijklmnopqrstuvwxyz');
const SHORTEST_PART = 3;
const LONGEST_COMPOUND = 40;

/** The words that are one slip of the fingers away. People seldom get the first letter wrong. */
export function respellings(word: string): string[] {
  if (!/^[a-z]{4,20}$/.test(word)) return [];
  const found: string[] = [];
  for (let at = 1; at <= word.length; at++) {
    const [start, end] = [word.slice(0, at), word.slice(at)];
    if (end.length > 1) found.push(start + end[1] + end[0] + end.slice(2));
    // In a short word, any other change most likely makes another real word.
    if (word.length > 5) found.push(start + end.slice(1));
    for (const letter of LETTERS) {
      if (word.length > 4) found.push(start + letter + end);
      if (word.length > 6) found.push(start + letter + end.slice(1));
    }
  }
  return found;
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
