import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { textResult, ToolError, type ToolResult } from '../../tool';
import { numberLines } from './text-commands';
import { isUnsaved, readBytes, statIfPresent, type TextFiles } from './text-files';
import type { Workspace } from './workspace';

const LISTED_ENTRIES = 300;
const UNOPENED_FOLDERS = /^(\..*|node_modules)$/;

export async function view(
  workspace: Workspace,
  files: TextFiles,
  path: string,
  range: number[] | undefined,
  saw: (text: string) => void,
): Promise<ToolResult> {
  if ((await statIfPresent(path))?.isDirectory()) return textResult(await listFolder(workspace, path));
  const data = /\.(png|jpe?g|gif|webp|pdf)$/i.test(path) && (await readBytes(path));
  if (data) return { content: [{ type: /\.pdf$/i.test(path) ? 'document' : 'image', data }] };
  const file = await files.read(path);
  if (file.text === undefined) throw new ToolError(`${path} does not exist. Look for it with search_files.`);
  const note = isUnsaved(file) ? '\n[This is unsaved text in the editor. The file on disk differs.]' : '';
  const lines = numberLines(file.text, range);
  saw(file.text);
  return textResult(lines + note);
}

/** Two levels, or one where two are too many. */
async function listFolder(workspace: Workspace, folder: string): Promise<string> {
  const entriesOf = async (name: string) =>
    (await readdir(join(folder, name), { withFileTypes: true }))
      .map((entry) => `${name}${entry.name}${entry.isDirectory() ? '/' : ''}`)
      .toSorted();
  const top = await entriesOf('');
  const opened = top.filter((name) => name.endsWith('/') && !UNOPENED_FOLDERS.test(name.slice(0, -1)));
  const below = await Promise.all(opened.map((name) => entriesOf(name).catch(() => [])));
  const both = [...top, ...below.flat()].toSorted();
  const names = both.length <= LISTED_ENTRIES ? both : top;
  const shown = names.slice(0, LISTED_ENTRIES).filter((name) => workspace.mayReadUnasked(join(folder, name), folder));
  if (names.length > LISTED_ENTRIES) shown.push('[There are more. Use search_files.]');
  return shown.join('\n') || 'There is nothing to list in this folder.';
}
