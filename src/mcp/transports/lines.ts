/** Cuts arriving text into lines. Unlike `readline`, it hands over one that outgrows `longest`, and holds no more. */
export class Lines {
  #rest = '';

  constructor(private readonly longest: number) {}

  push(text: string): string[] {
    const lines = text.split('\n');
    lines[0] = this.#rest + lines[0];
    this.#rest = lines.pop()!;
    return this.#rest.length > this.longest ? [...lines, this.flush()] : lines;
  }

  flush(): string {
    const rest = this.#rest;
    this.#rest = '';
    return rest;
  }
}

export const LONGEST_MESSAGE = 64_000_000;
export const TOO_LONG = 'It sent a message of over 64 million characters.';
