import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

export const OWNER_ONLY = 0o600;

export function makePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** Writes a file that only its owner can read. Readers see all of it or none. */
export function writePrivateFile(path: string, data: string | Uint8Array): void {
  makePrivateFolder(dirname(path));
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    writeFileSync(draft, data, { mode: OWNER_ONLY });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** The names in a folder, which need not exist yet. */
export function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}
