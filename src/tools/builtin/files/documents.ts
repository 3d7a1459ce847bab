import type { Splice } from './splice';

/** What the editor knows about files that the disk does not. */
export interface Documents {
  /** The text of a file that has unsaved changes. */
  unsavedText(path: string): string | undefined;
  /** Changes a file's unsaved text without saving it. False if that is no longer `expected`. */
  editUnsaved(path: string, expected: string, splice: Splice): Promise<boolean>;
  /** A file's bytes as the editor would show them, but with their own line endings. */
  decode(path: string, bytes: Uint8Array): Promise<string>;
  /** Text as the editor would save it in this file: in its encoding, with its BOM. */
  encode(path: string, text: string): Promise<Uint8Array>;
}
