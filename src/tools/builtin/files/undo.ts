import { existsSync } from 'node:fs';
import { rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Blobs } from '../../../storage/blobs';
import { trimFolder } from '../../../storage/quota';
import { Records } from '../../../storage/records';
import { describeError } from '../../../text/errors';
import { carryOver } from './splice';
import { isUnsaved, type TextFiles, type Write } from './text-files';

const QUOTA_BYTES = 100 * 2 ** 20;

/** A file's text on both sides of an edit. One that created the file has no `before`. */
interface Edit {
  path: string;
  before?: string;
  after: string;
}

/** An edit with hashes in place of its texts. */
interface Recorded extends Edit {
  newFolders: string[];
}

interface TurnEdits {
  at: number;
  edits: Recorded[];
  /** These edits are what an undo had to leave. */
  isLeftOver?: true;
}

export interface UndoReport {
  restored: string[];
  kept: { path: string; reason: string }[];
}

/** The edits of one chat, by turn. */
export class UndoHistory {
  readonly #turns: Records<TurnEdits>;
  readonly #copies: Blobs;

  constructor(
    chatFolder: string,
    private readonly quotaBytes = QUOTA_BYTES,
  ) {
    this.#turns = new Records(join(chatFolder, 'undo', 'turns'));
    this.#copies = new Blobs(join(chatFolder, 'undo', 'copies'));
  }

  /** Keeps the copies first, so that nothing is written which could not be undone. */
  async record(turn: string, { path, before, after }: Edit, write: Write): Promise<void> {
    const keep = (text: string) => this.#copies.put(Buffer.from(text));
    const edit = { path, before: before === undefined ? before : keep(before), after: keep(after) };
    const earlier = this.#editsOf(turn);
    const at = Date.now();
    this.#save(turn, { at, edits: [...earlier, { ...edit, newFolders: missingFolders(dirname(path)) }] });
    await write().catch((error: unknown) => {
      this.#save(turn, { at, edits: earlier });
      throw error;
    });
    trimFolder(this.#copies.folder, this.quotaBytes);
  }

  /** Undoes the last turn that has edits. Files that were left before, and have to be again, do not hold up earlier turns. */
  async undoLast(files: TextFiles): Promise<UndoReport> {
    const kept: UndoReport['kept'] = [];
    for (const [turn, { isLeftOver }] of this.#turns.entries().toSorted(([, a], [, b]) => b.at - a.at)) {
      const report = await this.undo(turn, files);
      kept.push(...report.kept);
      if (!isLeftOver || report.restored.length > 0) return { restored: report.restored, kept };
    }
    return { restored: [], kept };
  }

  /** Each file is restored in full or left alone. One that was left can be tried again. */
  async undo(turn: string, files: TextFiles): Promise<UndoReport> {
    const edits = this.#editsOf(turn).toReversed();
    const editsOf = (file: string) => edits.filter(({ path }) => path === file);
    const report: UndoReport = { restored: [], kept: [] };
    for (const path of new Set(edits.map((edit) => edit.path))) {
      await this.#restore(path, editsOf(path), files).then(
        () => report.restored.push(path),
        (error: unknown) => report.kept.push({ path, reason: describeError(error) }),
      );
    }
    const made = edits.flatMap(({ path, newFolders }) => (report.restored.includes(path) ? newFolders : []));
    // Deepest first. A folder that holds anything else stays.
    for (const folder of made.toSorted().toReversed()) await rmdir(folder).catch(() => {});
    const remaining = this.#editsOf(turn).filter(({ path }) => !report.restored.includes(path));
    this.#save(turn, { at: this.#turns.get(turn)?.at ?? 0, edits: remaining, isLeftOver: true });
    return report;
  }

  async #restore(path: string, latestFirst: Recorded[], files: TextFiles): Promise<void> {
    const file = await files.read(path);
    let { text } = file;
    for (const { before, after } of latestFirst) {
      if (before === undefined) {
        if (text !== undefined && (text !== this.#copy(after) || isUnsaved(file)))
          throw new Error('It has changed since.');
        text = undefined;
      } else if (text !== undefined) {
        text = await carryOver(this.#copy(after), this.#copy(before), text);
        if (text === undefined) throw new Error('The edited lines have changed since.');
      } else if (latestFirst.at(-1)!.before !== undefined) {
        throw new Error('It has been moved or deleted since.');
      }
    }
    if (text !== undefined) return (await files.prepareWrite(file, text))();
    await rm(path, { force: true });
  }

  #copy(hash: string): string {
    const copy = this.#copies.get(hash);
    if (!copy) throw new Error('Its undo copy was dropped to save space.');
    return copy.toString();
  }

  #editsOf(turn: string): Recorded[] {
    return this.#turns.get(turn)?.edits ?? [];
  }

  #save(turn: string, record: TurnEdits): void {
    if (record.edits.length > 0) this.#turns.set(turn, record);
    else this.#turns.delete(turn);
  }
}

function missingFolders(folder: string): string[] {
  return existsSync(folder) || folder === dirname(folder) ? [] : [folder, ...missingFolders(dirname(folder))];
}
