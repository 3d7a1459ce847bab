import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from './digest';
import { writePrivateFile } from './private-files';

const HASH = /^[0-9a-f]{64}$/;

/** Files named by the hash of their content. */
export class Blobs {
  constructor(readonly folder: string) {}

  put(data: Uint8Array): string {
    const hash = sha256(data);
    writePrivateFile(join(this.folder, hash), data);
    return hash;
  }

  get(hash: string): Buffer | undefined {
    const path = join(this.folder, hash);
    return HASH.test(hash) && existsSync(path) ? readFileSync(path) : undefined;
  }
}
