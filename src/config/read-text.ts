import { existsSync, readFileSync, statSync } from 'node:fs';

/** Windows PowerShell writes UTF-16. */
const ENCODING_BY_BOM: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** A file's text without its BOM, or undefined if there is no such file. */
export function readText(path: string, mostMegabytes = 1): string | undefined {
  const file = existsSync(path) ? statSync(path) : undefined;
  if (!file?.isFile()) return undefined;
  if (file.size > mostMegabytes * 2 ** 20) throw new Error(`${path} is larger than ${mostMegabytes} MB.`);
  const bytes = readFileSync(path);
  try {
    return new TextDecoder(ENCODING_BY_BOM[bytes.toString('hex', 0, 2)] ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${path} is not in UTF-8. Save it with that encoding.`);
  }
}
