import type { Fix } from '../protocol/items';

/** Something in the request that Patchbay can put right by itself. */
export type Flaw =
  { kind: 'stale-thinking' } | { kind: 'too-long' } | { kind: 'media' } | { kind: 'tool'; index: number };

/** A request that did not work, in words for the user. */
export class ApiFailure extends Error {
  constructor(
    message: string,
    readonly fix: Fix,
    readonly flaw?: Flaw,
  ) {
    super(message);
  }
}
