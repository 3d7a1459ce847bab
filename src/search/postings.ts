import { termsOf, type Profile } from './profile';
import { inSlices } from './slices';

/** For each term, the tools that have it. Most terms have one tool, so all the lists lie end to end in two arrays. */
export class Postings {
  readonly #numbers = new Map<string, number>();
  /** Where each term's list starts, and at last where the last one ends. */
  readonly #starts = [0];
  #ids = new Uint32Array();
  #weights = new Float32Array();

  /** A tool's id is its place in `profiles`. */
  static async of(profiles: readonly Profile[]): Promise<Postings> {
    const postings = new Postings();
    await postings.#fill(profiles);
    return postings;
  }

  get terms(): string[] {
    return [...this.#numbers.keys()];
  }

  /** How many tools have `term`. */
  count(term: string): number {
    const [start, end] = this.#range(term);
    return end - start;
  }

  /** Those tools, and the term's weight in each. */
  list(term: string): { ids: Uint32Array; weights: Float32Array } {
    const range = this.#range(term);
    return { ids: this.#ids.subarray(...range), weights: this.#weights.subarray(...range) };
  }

  #range(term: string): [start: number, end: number] {
    const number = this.#numbers.get(term);
    return number === undefined ? [0, 0] : [this.#starts[number]!, this.#starts[number + 1]!];
  }

  async #fill(profiles: readonly Profile[]): Promise<void> {
    const lengths: number[] = [];
    const numbered: Uint32Array[] = [];
    const tally = (term: string) => {
      const number = this.#numbers.get(term) ?? lengths.length;
      if (number === lengths.length) this.#numbers.set(term, lengths.push(0) - 1);
      lengths[number]!++;
      return number;
    };
    await inSlices(profiles, (profile) => numbered.push(new Uint32Array(termsOf(profile).map(tally))));

    for (const length of lengths) this.#starts.push(this.#starts.at(-1)! + length);
    this.#ids = new Uint32Array(this.#starts.at(-1)!);
    this.#weights = new Float32Array(this.#ids.length);
    const next = [...this.#starts];
    await inSlices(numbered, (numbers, id) =>
      numbers.forEach((number, i) => {
        const at = next[number]!++;
        this.#ids[at] = id;
        this.#weights[at] = profiles[id]!.weights[i]!;
      }),
    );
  }
}
