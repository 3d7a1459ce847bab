import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from './digest';
import { namesIn, writePrivateFile } from './private-files';

const VERSION = 1;

interface Stored<T> {
  version: number;
  key: string;
  value: T;
}

/** A map on disk, one file a key. Nothing is cached, so every window sees a change at once and none overwrites another's. */
export class Records<T, Key extends string = string> {
  constructor(private readonly folder: string) {}

  get(key: Key): T | undefined {
    return this.#read(this.#path(key))?.value;
  }

  set(key: Key, value: T): void {
    writePrivateFile(this.#path(key), JSON.stringify({ version: VERSION, key, value } satisfies Stored<T>));
  }

  delete(key: Key): void {
    rmSync(this.#path(key), { force: true });
  }

  entries(): [key: string, value: T][] {
    return namesIn(this.folder)
      .filter((name) => name.endsWith('.json'))
      .flatMap((name) => this.#read(join(this.folder, name)) ?? [])
      .map(({ key, value }) => [key, value]);
  }

  #path(key: string): string {
    return join(this.folder, `${sha256(key).slice(0, 32)}.json`);
  }

  /** A damaged record, or one from a later release, counts as absent and stays where it is. */
  #read(path: string): Stored<T> | undefined {
    if (!existsSync(path)) return undefined;
    try {
      const stored = JSON.parse(readFileSync(path, 'utf8')) as Stored<T>;
      return stored.version === VERSION ? stored : undefined;
    } catch {
      return undefined;
    }
  }
}
