import { stem } from 'porter2';
import { inSlices } from './slices';
import { words } from './words';

/** Terms, each with how surely it is meant, from 0 to 1. */
export type Meanings = ReadonlyMap<string, number>;

export interface Thesaurus {
  /** From the stems of a word or phrase, joined by spaces, to the terms that a tool might use in its place. */
  readonly meanings: ReadonlyMap<string, Meanings>;
  /** Its words as they are spelled. */
  readonly words: ReadonlySet<string>;
}

export const SYNONYM = 0.7;
const SAME_TOPIC = 0.3;

let loading: Promise<Thesaurus> | undefined;

export function loadThesaurus(): Promise<Thesaurus> {
  return (loading ??= build());
}

/**
 * An entry is `"delete, remove": "wipe, get rid"`: what tools say, then what people say. Any of its words stands for
 * those on the left, and only hints at those on the right.
 */
async function build(): Promise<Thesaurus> {
  const parts = await Promise.all([
    import('./thesaurus/actions.json'),
    import('./thesaurus/software.json'),
    import('./thesaurus/jargon.json'),
    import('./thesaurus/everyday.json'),
  ]);
  const thesaurus = new Map<string, Map<string, number>>();
  const spelled = new Set<string>();
  const entries = parts.flatMap((part) => Object.entries<string>(part.default));
  await inSlices(entries, ([left, right]) => {
    for (const word of words(`${left} ${right}`)) spelled.add(word);
    const [formal, informal] = [terms(left), terms(right)];
    for (const phrase of [...formal, ...informal]) {
      const meanings = thesaurus.get(phrase) ?? new Map<string, number>();
      for (const term of informal) if (!meanings.has(term)) meanings.set(term, SAME_TOPIC);
      for (const term of formal) meanings.set(term, SYNONYM);
      thesaurus.set(phrase, meanings);
    }
  });
  return { meanings: thesaurus, words: spelled };
}

function terms(list: string): string[] {
  const phrases = list.split(', ').filter(Boolean);
  return phrases.map((phrase) => words(phrase).map(stem).join(' '));
}
