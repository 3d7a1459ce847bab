/** Shorter values are placeholders such as "none", and masking them would damage ordinary text. */
const SHORTEST_SECRET = 8;
/** So is a development password such as "postgres", which is masked only where it stands in an address. */
const PLAIN_WORD = /^[A-Za-z][a-z]{0,11}$/;

export const MASK = '[secret]';

/** Masks the secret values that Patchbay has handled, in text on its way to a log, the model or the panel. */
export class Redactor {
  #longestFirst: string[] = [];

  remember(secret: string): void {
    if (secret.length < SHORTEST_SECRET || this.#longestFirst.includes(secret)) return;
    // Tools often answer in JSON, where quotes, backslashes and line breaks are escaped.
    const spellings = new Set([...this.#longestFirst, secret, JSON.stringify(secret).slice(1, -1)]);
    this.#longestFirst = [...spellings].toSorted((a, b) => b.length - a.length);
  }

  mask(text: string): string {
    return this.#longestFirst.reduce(
      (masked, secret) =>
        PLAIN_WORD.test(secret) ? masked.replaceAll(`:${secret}@`, `:${MASK}@`) : masked.replaceAll(secret, MASK),
      text,
    );
  }
}
