/** As many items as fit in about `characters`, then how many were left out: "a, b and 3 more". */
export function listWithin(items: readonly string[], characters: number): string {
  let room = characters;
  const cut = items.findIndex((item) => (room -= item.length + ', '.length) < 0);
  return cut < 0 ? items.join(', ') : `${items.slice(0, cut).join(', ')} and ${items.length - cut} more`;
}
