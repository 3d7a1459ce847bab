import type { Described } from './profile';

/** Only a word that is written like an identifier is taken for a name in the middle of a sentence. */
const IDENTIFIER = /[_/]|[a-z][A-Z]|-.+-/;

/** Finds tools by any way of writing their name: `tool`, `server/tool` or `server__tool`. */
export class ExactNames {
  readonly #asWritten = new Map<string, number[]>();
  readonly #inAnyCase = new Map<string, number[]>();

  add(id: number, name: string, tool: Described): void {
    for (const spelling of new Set([name, tool.name, `${tool.server ?? ''}/${tool.name}`])) {
      append(this.#asWritten, spelling.trim(), id);
      append(this.#inAnyCase, spelling.trim().toLowerCase(), id);
    }
  }

  /** The tools that the whole of `query` names. */
  of(query: string): readonly number[] {
    const name = query.trim();
    const bare = name.replace(/^[#`"']|[`"']$/g, '').toLowerCase();
    return this.#asWritten.get(name) ?? this.#inAnyCase.get(bare) ?? [];
  }

  /** The tools that are named somewhere in `text`. */
  within(text: string): number[] {
    const identifiers = (text.match(/[\w/-]+/g) ?? []).filter((word) => IDENTIFIER.test(word));
    return identifiers.flatMap((word) => this.#asWritten.get(word) ?? []);
  }
}

function append(lists: Map<string, number[]>, key: string, id: number): void {
  if (!lists.get(key)?.push(id)) lists.set(key, [id]);
}
