import type { Described } from '../../search/profile';
import { SearchIndex, type Searchable } from '../../search/ranking';
import { inSlices } from '../../search/slices';
import { loadThesaurus, SYNONYM, type Thesaurus } from '../../search/thesaurus';
import { stemsOf } from './wording';

/** How near to a tool's own score another must come, for a query that is the tool's own description. */
const NEARLY = 0.85;
const MOST_RIVALS = 10;

/** For each item, the others that search takes it for and that it takes for them. */
export async function lookAlikes<T extends Searchable>(items: readonly T[]): Promise<Map<T, T[]>> {
  const [index, thesaurus] = await Promise.all([SearchIndex.of(items), loadThesaurus()]);
  const wordings = new Map<T, string[]>();
  await inSlices(items, (item) => wordings.set(item, stemsOf(item.tool.description)));
  const rivals = new Map<T, T[]>();
  await inSlices(items, (item) => {
    const matches = index.search(item.tool.description, MOST_RIVALS);
    const own = matches.find((match) => match.item === item)?.score ?? 0;
    const close = matches
      // Where a description names the other tool, its author has told them apart.
      .filter((match) => match.item !== item && !match.named)
      .filter(
        (match) =>
          (match.score >= NEARLY * own && !saysHowItDiffers(item.tool, match.item.tool)) ||
          readsTheSame(wordings.get(match.item)!, wordings.get(item)!, thesaurus),
      )
      .map((match) => match.item);
    rivals.set(item, close);
  });
  const mutual = (item: T) => rivals.get(item)!.filter((rival) => rivals.get(rival)!.includes(item));
  return new Map(items.map((item) => [item, mutual(item)]));
}

/** Its name has a subject that the other's lacks, and so has its description: "org" and "for an organization". */
function saysHowItDiffers(own: Described, other: Described): boolean {
  const has = ({ description }: Described, word: string) => stemsOf(description).some((said) => said.startsWith(word));
  const others = stemsOf(other.name);
  const [, ...subjects] = stemsOf(own.name);
  return subjects.some((word) => !others.includes(word) && has(own, word) && !has(other, word));
}

/** The same words, but for a synonym as the verb. Among few tools, scores make too much of "get" against "fetch". */
function readsTheSame([verb = '', ...rest]: string[], [otherVerb = '', ...otherRest]: string[], thesaurus: Thesaurus) {
  const isSameVerb = verb === otherVerb || (thesaurus.meanings.get(verb)?.get(otherVerb) ?? 0) >= SYNONYM;
  return isSameVerb && rest.join() === otherRest.join();
}
