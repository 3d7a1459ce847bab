import { join } from 'node:path';
import * as z from 'zod/mini';
import { trimFolder } from '../storage/quota';
import { Records } from '../storage/records';
import { describeError } from '../text/errors';
import type { Listing } from './listing';
import type { ServerLog } from './log';

const QUOTA_BYTES = 100_000_000;

const itemsWith = (key: string) => z.array(z.object({ [key]: z.string() }));
const listing = z.object({
  tools: itemsWith('name'),
  resources: itemsWith('uri'),
  templates: itemsWith('uriTemplate'),
  prompts: itemsWith('name'),
});

/** What servers listed when they last ran, for all windows. Trouble with it costs a start and nothing more. */
export class ListCache {
  readonly #folder: string;
  readonly #records: Records<Listing>;

  constructor(
    storage: string,
    private readonly log: ServerLog,
  ) {
    this.#folder = join(storage, 'listings');
    this.#records = new Records(this.#folder);
  }

  get(key: string): Listing | undefined {
    const stored = this.#records.get(key);
    return listing.safeParse(stored).success ? stored : undefined;
  }

  set(key: string, value: Listing): void {
    try {
      this.#records.set(key, value);
      trimFolder(this.#folder, QUOTA_BYTES);
    } catch (error) {
      this.log.add(`Its lists could not be cached: ${describeError(error)}`);
    }
  }

  delete(key: string): void {
    this.#records.delete(key);
  }
}
