import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Problem } from '../../../protocol/updates';
import { head } from '../../../text/clip';
import { count } from '../../../text/count';
import { describeError } from '../../../text/errors';
import type { Documents } from './documents';
import { readBytes } from './text-files';
import { shorten, type Workspace } from './workspace';

const IN_A_FOLDER = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md', '.github/copilot-instructions.md'];
const IN_THE_HOME = '.claude/CLAUDE.md';
const LONGEST_FILE = 40_000;

export interface Instructions {
  /** For Claude. The list of files in force is a topic too, which is what retracts a file that has gone. */
  topics: Record<string, string>;
  problems: Problem[];
}

/** Reads the instruction files as they are saved, since text that is being typed would be sent again and again. */
export async function readInstructions(
  workspace: Workspace,
  documents: Pick<Documents, 'decode'>,
  isTrusted: boolean,
): Promise<Instructions> {
  const own = join(workspace.home, IN_THE_HOME);
  const shared = (isTrusted ? workspace.folders() : []).flatMap((folder) =>
    IN_A_FOLDER.map((name) => join(folder, name)),
  );
  const problems: Problem[] = [];

  async function read(path: string): Promise<string> {
    const bytes = existsSync(path) && (await readBytes(path));
    if (!bytes) return '';
    if (!workspace.mayReadUnasked(path, path === own ? own : undefined)) {
      throw new Error('It is under an ask or deny rule, or links to a file that may not be read unasked.');
    }
    const text = (await documents.decode(path, bytes)).replaceAll('\r\n', '\n').trim();
    if (text.length <= LONGEST_FILE) return text;
    const limit = count(LONGEST_FILE, 'character');
    problems.push({ subject: `${shorten(workspace, path)} is cut short`, text: `Claude is given its first ${limit}.` });
    return `${head(text, LONGEST_FILE)}\n[The file goes on. View it for the rest.]`;
  }

  // By text, since one of these files is often a link to another.
  const names = new Map<string, string>();
  for (const path of new Set([own, ...shared])) {
    const name = shorten(workspace, path);
    try {
      const text = await read(path);
      if (text && !names.has(text)) names.set(text, name);
    } catch (error) {
      problems.push({ subject: `${name} is not used`, text: describeError(error) });
    }
  }
  const files = [...names].map(
    ([text, name]) => [`instructions:${name}`, `Instructions to follow, from ${name}:\n${text}`] as const,
  );
  const inForce = `Instruction files in force: ${[...names.values()].join(', ') || 'none'}.`;
  return { topics: { instructions: inForce, ...Object.fromEntries(files) }, problems };
}
