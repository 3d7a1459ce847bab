import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../storage/digest';
import { writePrivateFile } from '../../storage/private-files';
import { trimFolder } from '../../storage/quota';
import { ToolError } from '../tool';

const QUOTA_BYTES = 256 * 2 ** 20;

/** A chat's results that were too big for its context, whole. Past the quota the oldest go. */
export class ResultStore {
  readonly #folder: string;

  constructor(
    chatFolder: string,
    private readonly quotaBytes = QUOTA_BYTES,
  ) {
    this.#folder = join(chatFolder, 'results');
  }

  /** Returns the handle. */
  put(text: string): string {
    const handle = `r${sha256(text).slice(0, 10)}`;
    trimFolder(this.#folder, this.quotaBytes - Buffer.byteLength(text));
    writePrivateFile(join(this.#folder, handle), text);
    return handle;
  }

  get(handle: string): string {
    const path = join(this.#folder, handle);
    if (/^r[0-9a-f]+$/.test(handle) && existsSync(path)) return readFileSync(path, 'utf8');
    throw new ToolError(
      `No result is stored under ${JSON.stringify(handle)}: the handle is wrong, or its data was evicted to make room. Call the original tool again.`,
      'never',
    );
  }
}
