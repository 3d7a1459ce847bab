import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn } from './private-files';

/** Deletes a folder's oldest files until the rest take no more than `bytes`. */
export function trimFolder(folder: string, bytes: number): void {
  const files = namesIn(folder).map((name) => ({ path: join(folder, name), stats: statSync(join(folder, name)) }));
  let used = 0;
  for (const { path, stats } of files.toSorted((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
    used += stats.size;
    if (used > bytes) rmSync(path, { force: true });
  }
}
