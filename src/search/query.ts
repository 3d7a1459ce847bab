import { stem } from 'porter2';
import type { Postings } from './postings';
import { asWritten, wordOf } from './profile';
import { inSlices } from './slices';
import { unglued, Vocabulary } from './spelling';
import { loadThesaurus, type Meanings, type Thesaurus } from './thesaurus';
import { isKeyword, isPadding, pairs, words } from './words';

/** One word or phrase of a query, and the catalogue's terms that would satisfy it. */
export interface Concept {
  /** Its own stems. */
  readonly term: string;
  readonly weight: number;
  readonly meanings: Meanings;
}

export interface Query {
  readonly concepts: readonly Concept[];
  /** Word forms and word order, which tell apart tools that match the same concepts. */
  readonly wording: Meanings;
}

type Meaning = readonly [term: string, strength: number];

const LONGEST_PHRASE = 4;

const WEIGHT = {
  phrase: 0.7,
  /** The "pull" of "pull up" has little to do with pull requests. */
  partOfIdiom: 0.5,
  /** A word such as "who", which counts only through the thesaurus. */
  stopWord: 0.3,
  padding: 0.4,
  guess: 0.85,
  form: 0.4,
  order: 0.2,
};

/** Values that show what kind of thing a request is about. */
const SHAPES: [pattern: RegExp, kind: string][] = [
  [/\bhttps?:\/\/|\bwww\.|\blocalhost\b|(?<![@\w])\w+\.(com|org|net|io|dev)\b/i, 'url'],
  [/\w@\w+\.\w/, 'email'],
  [/\w\.(txt|md|json|ya?ml|toml|csv|log|xml|ini|conf|env|[jt]sx?|py|go|rs|java)\b/, 'file'],
  [/(^|\s)#[a-z][\w-]+/, 'channel'],
  [/(^|\s)#\d+/, 'issue'],
  [/\bv\d+\.\d/, 'version'],
];

const emphasis = (word: string) => (isPadding(word) ? WEIGHT.padding : 1);

/** Reads queries in the light of the terms that a catalogue has. */
export class QueryReader {
  private constructor(
    private readonly thesaurus: Thesaurus['meanings'],
    private readonly vocabulary: Vocabulary,
    private readonly inCatalogue: (term: string) => boolean,
  ) {}

  static async of(postings: Postings): Promise<QueryReader> {
    const thesaurus = await loadThesaurus();
    const vocabulary = new Vocabulary();
    for (const word of thesaurus.words) vocabulary.add(word);
    await inSlices(postings.terms, (term) => vocabulary.add(wordOf(term) ?? ''));
    return new QueryReader(thesaurus.meanings, vocabulary, (term) => postings.count(term) > 0);
  }

  read(text: string): Query {
    const forms = [
      ...words(text, (whole, parts) => (this.#isKnown(whole) ? [whole] : parts)),
      ...SHAPES.filter(([pattern]) => pattern.test(text)).map(([, kind]) => kind),
    ];
    const keywords = forms.filter(isKeyword);
    return {
      concepts: this.#concepts(forms),
      wording: new Map([
        ...keywords.map((form): Meaning => [asWritten(form), WEIGHT.form * emphasis(form)]),
        ...pairs(keywords.map(stem), ' ').map((pair): Meaning => [pair, WEIGHT.order]),
      ]),
    };
  }

  #concepts(forms: string[]): Concept[] {
    const concepts = new Map<string, Concept>();
    const add = (term: string, weight: number, candidates: Meaning[]) => {
      const strongestLast = candidates.filter(([other]) => this.inCatalogue(other)).toSorted((a, b) => a[1] - b[1]);
      if (!concepts.has(term)) concepts.set(term, { term, weight, meanings: new Map(strongestLast) });
    };
    const stems = forms.map(stem);
    let idiomEnd = 0;
    forms.forEach((form, at) => {
      for (let end = at + 2; end <= Math.min(at + LONGEST_PHRASE, forms.length); end++) {
        const phrase = stems.slice(at, end).join(' ');
        if (!this.thesaurus.has(phrase)) continue;
        add(phrase, WEIGHT.phrase, this.#related(phrase));
        if (!this.inCatalogue(phrase)) idiomEnd = Math.max(idiomEnd, end);
      }
      const term = stems[at]!;
      const weight = (at < idiomEnd ? WEIGHT.partOfIdiom : 1) * emphasis(form);
      if (isKeyword(form)) add(term, weight, this.#meanings(form, forms[at + 1]));
      else if (this.thesaurus.has(term)) add(term, weight * WEIGHT.stopWord, this.#related(term));
    });
    return [...concepts.values()];
  }

  /** The word itself, joined to the next, split in two, and as it may have been meant. */
  #meanings(form: string, next = ''): Meaning[] {
    const isWritten = (word: string) => this.inCatalogue(asWritten(word));
    const senses = (word: string): Meaning[] => [[stem(word), 1], ...this.#related(stem(word))];
    const intended = this.#isKnown(form) ? [] : this.vocabulary.near(form);
    return [
      ...senses(form),
      [stem(form + next), 1],
      [(unglued(form, isWritten) ?? [form]).map(stem).join(' '), 1],
      ...intended.flatMap(senses).map(([term, strength]): Meaning => [term, strength * WEIGHT.guess]),
    ];
  }

  #related(phrase: string): Meaning[] {
    return [...(this.thesaurus.get(phrase) ?? [])].filter(([term]) => term !== phrase);
  }

  #isKnown(word: string): boolean {
    return this.inCatalogue(stem(word)) || this.thesaurus.has(stem(word));
  }
}
