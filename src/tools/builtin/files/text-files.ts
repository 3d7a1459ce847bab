import type { Stats } from 'node:fs';
import { mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { realPath } from '../../../permissions/paths';
import { ToolError } from '../../tool';
import type { Documents } from './documents';
import { spliceBetween } from './splice';

const LARGEST_FILE_MB = 20;

/** A file as the user sees it. */
export interface TextFile {
  path: string;
  /** Where `path` led when it was read. */
  real: string;
  /** Undefined if there is no such file. */
  text?: string;
  /** What `text` was decoded from. Undefined if it is the editor's unsaved text. */
  bytes?: Uint8Array;
}

/** A change that is known to lose nothing. */
export type Write = () => Promise<void>;

export const isUnsaved = ({ text, bytes }: TextFile): boolean => text !== undefined && !bytes;

export const changedMeanwhile = (path: string): ToolError =>
  new ToolError(`${path} changed while this edit waited, so nothing was written. View it again.`);

/**
 * Reads and writes text. A file with unsaved changes is edited in the editor and left unsaved. Any other is written
 * to disk, because saving its document would also even out mixed line endings and run formatters that nobody reviewed.
 */
export class TextFiles {
  constructor(private readonly documents: Documents) {}

  async read(path: string): Promise<TextFile> {
    const real = realPath(path);
    const unsaved = this.documents.unsavedText(path);
    if (unsaved !== undefined) return { path, real, text: unsaved };
    const bytes = await readBytes(path);
    if (!bytes) return { path, real };
    const text = await this.documents.decode(path, bytes).catch(() => '\0');
    if (text.includes('\0')) throw new ToolError(`${path} is a binary file, not text.`, 'never');
    return { path, real, text, bytes };
  }

  async prepareWrite(file: TextFile, after: string): Promise<Write> {
    const { documents } = this;
    const { path, text = '', bytes } = file;
    if (bytes && Buffer.compare(bytes, await documents.encode(path, text)) !== 0) {
      throw new ToolError(
        `${path} is not in the encoding that the editor reads it in, so an edit would damage other characters. Ask the user to use "Reopen with Encoding" on it, or to set files.encoding.`,
        'never',
      );
    }
    const encoded = await documents.encode(path, after);
    if (after.includes('\0') || (await documents.decode(path, encoded)) !== after.replace(/^\uFEFF/, '')) {
      throw new ToolError(`The new text has characters that the encoding of ${path} cannot hold.`);
    }
    return async () => {
      if (isUnsaved(file)) {
        if (!(await documents.editUnsaved(path, text, spliceBetween(text, after)))) throw changedMeanwhile(path);
        return;
      }
      if ((await this.read(path)).text !== file.text) throw changedMeanwhile(path);
      await mkdir(dirname(path), { recursive: true });
      // In place, which keeps the file's mode and links.
      await writeFile(path, encoded, { flag: bytes ? 'w' : 'wx' });
    };
  }
}

export async function statIfPresent(path: string): Promise<Stats | undefined> {
  return stat(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw new ToolError(`${path} cannot be read: ${error.message}`);
    return undefined;
  });
}

export async function readBytes(path: string): Promise<Uint8Array | undefined> {
  const stats = await statIfPresent(path);
  if (!stats) return undefined;
  if (!stats.isFile()) throw new ToolError(`${path} is ${stats.isDirectory() ? 'a folder' : 'not a regular file'}.`);
  if (stats.size > LARGEST_FILE_MB * 2 ** 20) {
    throw new ToolError(`${path} is over ${LARGEST_FILE_MB} MB. Search it, or use the shell.`, 'never');
  }
  return readFile(path);
}
