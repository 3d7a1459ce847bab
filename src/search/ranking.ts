import { stem } from 'porter2';
import { isJsonObject, type Tool } from '../tools/tool';
import { pairs, words } from './words';

export interface Searchable {
  /** The name that the model calls it by. */
  readonly name: string;
  readonly tool: Pick<Tool, 'server' | 'name' | 'description' | 'inputSchema'>;
}

const SATURATION = 1.2;
const LENGTH_PENALTY = 0.75;
const PAIR_WEIGHT = 0.25;

const FIELDS: { weight: number; text: (tool: Searchable['tool']) => string }[] = [
  { weight: 3, text: (tool) => tool.name },
  { weight: 1.5, text: (tool) => tool.server ?? '' },
  { weight: 1, text: (tool) => tool.description },
  { weight: 0.3, text: (tool) => Object.keys(argumentsOf(tool)).join(' ') },
  { weight: 0.3, text: (tool) => argumentTexts(tool, 'enum') },
  { weight: 0.2, text: (tool) => argumentTexts(tool, 'description') },
];

function argumentsOf({ inputSchema: { properties } }: Searchable['tool']) {
  return isJsonObject(properties) ? properties : {};
}

function argumentTexts(tool: Searchable['tool'], keyword: string): string {
  const values = Object.values(argumentsOf(tool)).flatMap((argument) =>
    isJsonObject(argument) ? argument[keyword] : [],
  );
  return values.filter((value) => typeof value === 'string').join(' ');
}

/** Stems, exact word forms and pairs of stems, kept apart by their spelling. */
function terms(forms: string[]): string[] {
  const stems = forms.map(stem);
  return [...stems, ...forms.map((form) => `=${form}`), ...pairs(stems, ' ')];
}

/** BM25F over a fixed list of tools. An exact name always comes first. */
export class SearchIndex<T extends Searchable> {
  readonly #frequencies = new Map<string, Map<number, number>>();
  readonly #named = new Map<string, Set<number>>();

  constructor(private readonly items: readonly T[]) {
    for (const field of FIELDS) {
      const texts = items.map(({ tool }) => words(field.text(tool)));
      const average = texts.reduce((sum, text) => sum + text.length, 0) / texts.length;
      texts.forEach((text, id) => {
        const weight = field.weight / (1 - LENGTH_PENALTY + (LENGTH_PENALTY * text.length) / average);
        for (const term of terms(text)) {
          const byItem = this.#frequencies.get(term) ?? new Map<number, number>();
          this.#frequencies.set(term, byItem.set(id, (byItem.get(id) ?? 0) + weight));
        }
      });
    }
    items.forEach(({ name, tool }, id) => {
      for (const spelling of [name, tool.name, `${tool.server}/${tool.name}`]) {
        this.#named.set(spelling, (this.#named.get(spelling) ?? new Set<number>()).add(id));
      }
    });
  }

  search(query: string, limit: number): T[] {
    const scores = new Map<number, number>();
    for (const term of new Set(terms(words(query)))) {
      const matches = this.#frequencies.get(term) ?? new Map<number, number>();
      const rarity = Math.log(1 + (this.items.length - matches.size + 0.5) / (matches.size + 0.5));
      const weight = rarity * (term.includes(' ') ? PAIR_WEIGHT : 1);
      for (const [id, frequency] of matches) {
        scores.set(id, (scores.get(id) ?? 0) + (weight * frequency) / (frequency + SATURATION));
      }
    }
    for (const id of this.#named.get(query.trim()) ?? []) scores.set(id, Number.MAX_VALUE);
    return [...scores]
      .toSorted(([a, scoreA], [b, scoreB]) => scoreB - scoreA || a - b)
      .slice(0, limit)
      .map(([id]) => this.items[id]!);
  }
}
