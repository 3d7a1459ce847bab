const STOP_WORDS = new Set(
  `a about an and any are as at be by can could do does for from has have how i if in into is it its me my of on or our
  please should so some that the their them then there these this those to us want was we what when where which who will
  with would you your`.split(/\s+/),
);

const WORD = /\p{Script=Han}+|\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{N}+|[^\P{L}\p{Script=Han}\p{Lu}\p{Ll}]+/gu;
const HAN = /^\p{Script=Han}{2}/u;

/** Lower-case words, with identifiers split at separators and capitals. Han, which has no spaces, becomes pairs. */
export function words(text: string): string[] {
  return (text.match(WORD) ?? [])
    .flatMap((word) => (HAN.test(word) ? pairs(Array.from(word), '') : word.toLowerCase()))
    .filter((word) => !STOP_WORDS.has(word));
}

/** Each item joined to the next. */
export function pairs(items: readonly string[], separator: string): string[] {
  return items.slice(1).map((item, i) => `${items[i]}${separator}${item}`);
}
