import { ExactNames } from './exact-names';
import { Postings } from './postings';
import { profileOf, type Described, type Profile } from './profile';
import { QueryReader, type Concept, type Query } from './query';
import { inSlices } from './slices';
import { SYNONYM } from './thesaurus';

export interface Searchable {
  /** The name that the model calls it by. */
  readonly name: string;
  readonly tool: Described;
}

export interface Match<T> {
  readonly item: T;
  /** In units of one word that no other tool has, so that it means the same in a catalogue of any size. */
  readonly score: number;
  /** About how much of the query the tool accounts for, where 1 is all. */
  readonly share: number;
  /** Whether the query is this tool's name, or has its name in it. */
  readonly named: 'exactly' | 'in passing' | undefined;
}

const LONGEST_QUERY = 1_000;
const SHORTLIST = 40;
/** What a tool gains when the query accounts for every word of its name. */
const WHOLE_NAME_BONUS = 0.5;
/** A concept's best match in a tool counts in full, and each other match this much. */
const FURTHER_MATCH = 0.4;
const TWO_WORD_MATCH = 1.3;
/** How far a word's rarity is drawn to that of its commonest synonym: "show" is no more telling than "get". */
const SYNONYM_PULL = 0.75;

/** BM25F over a fixed list of tools, in which a word may match through the thesaurus. An exact name comes first. */
export class SearchIndex<T extends Searchable> {
  private constructor(
    private readonly items: readonly T[],
    private readonly names: ExactNames,
    private readonly postings: Postings,
    private readonly reader: QueryReader,
  ) {}

  static async of<T extends Searchable>(items: readonly T[]): Promise<SearchIndex<T>> {
    const names = new ExactNames();
    const profiles: Profile[] = [];
    await inSlices(items, ({ name, tool }, id) => {
      names.add(id, name, tool);
      profiles.push(profileOf(tool));
    });
    const postings = await Postings.of(profiles);
    return new SearchIndex(items, names, postings, await QueryReader.of(postings));
  }

  /** Up to `limit` matches, best first. */
  search(fullText: string, limit: number): Match<T>[] {
    const text = fullText.slice(0, LONGEST_QUERY);
    const query = this.reader.read(text);
    const scores = this.#score(query);
    const named = new Map<number, Match<T>['named']>([
      ...this.names.within(text).map((id) => [id, 'in passing'] as const),
      ...this.names.of(fullText).map((id) => [id, 'exactly'] as const),
    ]);
    const meant = strongestMeanings(query.concepts);
    const whole = query.concepts.reduce((sum, { term }) => sum + this.#rarity(term), 0) || 1;
    const unit = rarity(1, this.items.length);
    const matches = [...new Set([...named.keys(), ...highest(scores, Math.max(limit, SHORTLIST))])].map((id) => {
      const item = this.items[id]!;
      const score = (scores[id]! / unit) * (1 + WHOLE_NAME_BONUS * this.#nameShare(item, meant));
      return { item, score, share: scores[id]! / whole, named: named.get(id) };
    });
    const standing = ({ named: how }: Match<T>) => [undefined, 'in passing', 'exactly'].indexOf(how);
    return matches.toSorted((a, b) => standing(b) - standing(a) || b.score - a.score).slice(0, limit);
  }

  #score({ concepts, wording }: Query): Float32Array {
    const scores = new Float32Array(this.items.length);
    const best = new Float32Array(this.items.length);
    for (const concept of concepts) {
      best.fill(0);
      const ceiling = this.#worth(concept);
      for (const [term, strength] of concept.meanings) {
        const worth =
          concept.weight * strength * Math.min(ceiling, this.#rarity(term)) * (term.includes(' ') ? TWO_WORD_MATCH : 1);
        const { ids, weights } = this.postings.list(term);
        for (let i = 0; i < ids.length; i++) {
          const id = ids[i]!;
          const score = worth * weights[i]!;
          scores[id]! += Math.max(0, score - best[id]!) + FURTHER_MATCH * Math.min(score, best[id]!);
          best[id] = Math.max(score, best[id]!);
        }
      }
    }
    for (const [term, strength] of wording) {
      const worth = strength * this.#rarity(term);
      const { ids, weights } = this.postings.list(term);
      for (let i = 0; i < ids.length; i++) scores[ids[i]!]! += worth * weights[i]!;
    }
    return scores;
  }

  /** The most that a match of this concept can count. */
  #worth({ term, meanings }: Concept): number {
    const own = this.#rarity(term);
    const synonyms = [...meanings].filter(([, strength]) => strength >= SYNONYM).map(([other]) => this.#rarity(other));
    return own ** (1 - SYNONYM_PULL) * Math.min(own, ...synonyms) ** SYNONYM_PULL;
  }

  #nameShare({ tool }: T, meant: ReadonlyMap<string, number>): number {
    let [matched, whole] = [0, 0];
    for (const term of profileOf(tool).name) {
      matched += this.#rarity(term) * (meant.get(term) ?? 0);
      whole += this.#rarity(term);
    }
    return whole && matched / whole;
  }

  #rarity(term: string): number {
    return rarity(this.postings.count(term), this.items.length);
  }
}

/** The matches that were named, or that score at least this share of the first one's score. */
export function frontRunners<T>(matches: readonly Match<T>[], share: number): T[] {
  return matches.filter(({ named, score }) => named ?? score >= share * matches[0]!.score).map(({ item }) => item);
}

function rarity(having: number, all: number): number {
  return Math.log(1 + (all - having + 0.5) / (having + 0.5));
}

/** Each stem that the query may mean, and how surely. */
function strongestMeanings(concepts: readonly Concept[]): Map<string, number> {
  const meant = new Map<string, number>();
  for (const { meanings } of concepts) {
    for (const [term, strength] of meanings) {
      for (const part of term.split(' ')) meant.set(part, Math.max(strength, meant.get(part) ?? 0));
    }
  }
  return meant;
}

/** The positions of the highest scores above zero. Of equal scores, the earlier comes first. */
function highest(scores: Float32Array, amount: number): number[] {
  const top: number[] = [];
  let floor = 0;
  for (let id = 0; id < scores.length; id++) {
    const score = scores[id]!;
    if (score <= floor) continue;
    top.splice(top.findLastIndex((other) => scores[other]! >= score) + 1, 0, id);
    if (top.length > amount) floor = scores[top.pop()!]!;
  }
  return top;
}
