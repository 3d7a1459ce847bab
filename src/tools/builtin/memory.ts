import { existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join, posix, sep } from 'node:path';
import { makePrivateFolder, writePrivateFile } from '../../storage/private-files';
import { count } from '../../text/count';
import { BUILTIN, textResult, ToolError, type JsonObject, type PreparedCall, type Tool } from '../tool';
import { diffPreview } from './files/preview';
import { numberLines, required, rewriteFor, TEXT_ARGUMENTS } from './files/text-commands';
import { changedMeanwhile } from './files/text-files';

const ROOT = '/memories';
const LONGEST_NOTE = 100_000;
const MOST_NOTES = 200;

/** Claude's notes on one workspace, as files in `folder`. Claude knows that folder as /memories. */
export class Memory {
  constructor(readonly folder: string) {}

  /** Paths within the folder, with forward slashes. */
  get notes(): string[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder, { recursive: true, encoding: 'utf8' }) : [];
    const files = names.filter((name) => statSync(join(this.folder, name), { throwIfNoEntry: false })?.isFile());
    return files.map((name) => name.replaceAll(sep, '/')).toSorted();
  }

  clear(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  prepare(input: JsonObject): PreparedCall {
    switch (input.command) {
      case 'view':
        return { effects: [], run: async () => textResult(this.#view(input)) };
      case 'delete':
        return this.#delete(required(input, 'path'));
      case 'rename':
        return this.#rename(required(input, 'old_path'), required(input, 'new_path'));
      default:
        return this.#write(required(input, 'path'), input);
    }
  }

  #view(input: JsonObject): string {
    const name = required(input, 'path');
    const path = this.#locate(name);
    if (path !== this.folder && !statSync(this.#existing(name)).isDirectory()) {
      return numberLines(readNote(path)!, input.view_range as number[] | undefined);
    }
    const within = this.notes.filter((note) => join(this.folder, note).startsWith(path + sep));
    const lines = within.map((note) => `${ROOT}/${note} (${count(statSync(join(this.folder, note)).size, 'byte')})`);
    return lines.join('\n') || `There are no notes in ${name}.`;
  }

  #write(name: string, input: JsonObject): PreparedCall {
    const path = this.#locate(name);
    if (path === this.folder || statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
      throw new ToolError(`${name} is a folder.`);
    }
    const before = readNote(path);
    const after = rewriteFor(input)(before);
    if (after.length > LONGEST_NOTE) throw new ToolError(`A note holds at most ${count(LONGEST_NOTE, 'character')}.`);
    if (before === undefined && this.notes.length >= MOST_NOTES) {
      throw new ToolError(`Memory holds at most ${count(MOST_NOTES, 'note')}. Merge or delete some first.`);
    }
    const write = () => {
      if (readNote(path) !== before) throw changedMeanwhile(name);
      writePrivateFile(path, after);
    };
    return { ...change(write, `Saved ${name}.`), preview: diffPreview(name, before ?? '', after) };
  }

  #delete(name: string): PreparedCall {
    const path = this.#existing(name);
    return change(() => rmSync(path, { recursive: true, force: true }), `Deleted ${name}.`);
  }

  #rename(oldName: string, newName: string): PreparedCall {
    const [from, to] = [this.#existing(oldName), this.#locate(newName)];
    if (to.startsWith(from + sep)) throw new ToolError(`${oldName} cannot be moved into itself.`);
    const rename = () => {
      if (existsSync(to)) throw new ToolError(`${newName} already exists.`);
      makePrivateFolder(dirname(to));
      renameSync(from, to);
    };
    return change(rename, `Renamed ${oldName} to ${newName}.`);
  }

  #existing(name: string): string {
    const path = this.#locate(name);
    if (path === this.folder) throw new ToolError(`${ROOT} itself cannot be deleted or renamed.`);
    if (!existsSync(path)) throw new ToolError(`${name} does not exist. View ${ROOT} to see what does.`);
    return path;
  }

  #locate(name: string): string {
    const [, root, ...rest] = posix.normalize(name).split('/');
    if (!name.startsWith('/') || `/${root}` !== ROOT || name.includes('\\') || name.includes('\0')) {
      throw new ToolError(`A memory path must lie within ${ROOT}, such as ${ROOT}/notes.md.`);
    }
    return join(this.folder, ...rest);
  }
}

/** Anthropic's memory tool. */
export function memoryTool(memory: Memory): Tool {
  return {
    name: 'memory',
    description: `Remember and recall notes about this workspace across chats: preferences, decisions, progress. Notes are files under ${ROOT}.`,
    inputSchema: {
      type: 'object',
      properties: {
        command: { enum: ['view', 'create', 'str_replace', 'insert', 'delete', 'rename'] },
        ...TEXT_ARGUMENTS,
        old_path: { type: 'string' },
        new_path: { type: 'string' },
      },
      required: ['command'],
    },
    provider: BUILTIN,
    apiOptions: { type: 'memory_20250818' },
    prepare: (input) => memory.prepare(input),
  };
}

/** A note outlasts the chat, so a change asks. It is no `edit`, since rules and grants on paths are for the user's files. */
function change(apply: () => void, done: string): PreparedCall {
  return {
    effects: [{ kind: 'call-out' }],
    async run() {
      apply();
      return textResult(done);
    },
  };
}

function readNote(path: string): string | undefined {
  return existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : undefined;
}
