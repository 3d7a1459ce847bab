import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { ToolError } from '../../tools/tool';

const PROGRAM = process.platform === 'win32' ? 'rg.exe' : 'rg';
const FOLDERS = ['node_modules', 'node_modules.asar.unpacked'].flatMap((modules) => [
  `${modules}/@vscode/ripgrep/bin`,
  `${modules}/@vscode/ripgrep-universal/bin/${process.platform}-${process.arch}`,
]);

/** The editor's own ripgrep, whose place depends on the release. */
export function findRipgrep(): string {
  const found = FOLDERS.map((folder) => join(vscode.env.appRoot, folder, PROGRAM)).find(existsSync);
  if (!found) throw new ToolError("This editor's ripgrep was not found. Search with the shell.", 'never');
  return found;
}
