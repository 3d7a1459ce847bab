/** Pieces of text with anything between them: `a*b` is `['a', 'b']`. */
export type Wildcard = readonly string[];

/** Not a regular expression, which a rule with many stars would keep busy for hours. */
export function fitsWildcard(pieces: Wildcard, text: string): boolean {
  const [first = '', ...rest] = pieces;
  const last = rest.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.slice(position).endsWith(last);
}
