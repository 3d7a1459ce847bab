/** Admits so many events in any period of that length. */
export class Rate {
  #recent: number[] = [];

  constructor(
    private readonly most: number,
    private readonly periodMs: number,
  ) {}

  admits(): boolean {
    const now = performance.now();
    this.#recent = this.#recent.filter((time) => now - time < this.periodMs);
    if (this.#recent.length === this.most) return false;
    this.#recent.push(now);
    return true;
  }
}
