import { stem } from 'porter2';
import { keywords } from '../../search/words';

/** Words that lengthen a description and tell nothing. */
const PADDING = 'tool skill function use used given provided specified specific existing new todo tbd description';

export const stemsOf = (text: string) => keywords(text).map(stem);

/** Whether a description has no word that the names it goes with lack. */
export function addsNothing(description: string, ...names: string[]): boolean {
  const known = new Set(stemsOf([PADDING, ...names].join(' ')));
  return stemsOf(description).every((word) => known.has(word));
}

/** Whether `text` has every word of a name, as "the page's URL" has of `pageUrl`. */
export function mentions(text: string, name: string): boolean {
  const said = new Set(stemsOf(text));
  const words = stemsOf(name);
  return words.length > 0 && words.every((word) => said.has(word));
}
