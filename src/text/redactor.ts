/** Shorter values are placeholders such as "none", and masking them would damage ordinary text. */
const SHORTEST_SECRET = 8;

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
    return this.#longestFirst.reduce((masked, secret) => masked.replaceAll(secret, '[secret]'), text);
  }
}
