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
