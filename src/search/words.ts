import { stem } from 'porter2';

const STOP_WORDS = new Set(
  `a about after again also am an and any anything are as at be because been before being both but by can could d did do
  does doing don for from had has have he her here hey hi him his how i if im in into is it its just kindly let like ll m
  may maybe me might mine must my need of on onto or our please re really s shall she should so some something such t than
  thanks that the their them then there these they thing things this those to too us ve very via want was we were what when
  where whether which while who whose why will with would you your`.split(/\s+/),
);

/** They fill out a request and say little about it. Tools seldom use them, so they would pass for rare and telling. */
const PADDING = new Set(
  `able accurate actually additional appreciate assist assistance based basically believe certain comprehensive curious
  detailed different eager effective efficient exactly give good great help helpful hope interested kind looking lot
  particular possible provide quick quickly regarding relevant reliable seek specific specifically sure tell thorough tool
  try use various way well wonder`
    .split(/\s+/)
    .map(stem),
);

/** Han, acronyms (a plural's "s" included), capitalised or plain words, numbers, and scripts that have no capitals. */
const WORD =
  /\p{Script=Han}+|\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{N}+|(?:[^\P{L}\p{Script=Han}\p{Lu}\p{Ll}]|\p{M})+/gu;
const HAN = /^\p{Script=Han}{2}/u;
const ACCENTS = /[\u0300-\u036f]/g;

const RUN = /[\p{L}\p{M}]+|\p{N}+/gu;

/** Decides whether "MySQL" or "getUser" is one word or two. */
type Reading = (whole: string, parts: string[]) => string[];

/** Lower-case words, with identifiers split at separators and capitals. Han, which has no spaces, becomes pairs. */
export function words(text: string, read: Reading = (_, parts) => parts): string[] {
  const found: string[] = [];
  for (const run of text.normalize('NFKD').replace(ACCENTS, '').match(RUN) ?? []) {
    const parts = run.match(WORD)!.map((part) => part.toLowerCase());
    for (const word of parts.length === 2 && /^[a-z]+$/i.test(run) ? read(run.toLowerCase(), parts) : parts) {
      if (HAN.test(word)) found.push(...pairs(Array.from(word), ''));
      else found.push(word);
    }
  }
  return found;
}

export const isKeyword = (word: string) => !STOP_WORDS.has(word);
export const isPadding = (word: string) => PADDING.has(stem(word));

export function keywords(text: string, read?: Reading): string[] {
  return words(text, read).filter(isKeyword);
}

/** Each item joined to the next. */
export function pairs(items: readonly string[], separator: string): string[] {
  return items.slice(1).map((item, i) => `${items[i]}${separator}${item}`);
}
