import { join, sep } from 'node:path';
import * as vscode from 'vscode';
import { runRipgrep, WHICH_FILES } from '../../tools/builtin/files/ripgrep';
import { findRipgrep } from '../files/ripgrep';

const FRESH_MS = 5_000;

interface Listed {
  kind: 'file' | 'folder';
  name: string;
  path: string;
}

/** The files and folders that `@` offers: all that no ignore file leaves out. */
export class WorkspaceFiles {
  #listed: Promise<Listed[]> | undefined;
  #listedAt = 0;

  /** A list that has gone stale serves until the next is ready, so that typing never waits twice. */
  list(): Promise<Listed[]> {
    if (Date.now() - this.#listedAt > FRESH_MS) {
      this.#listedAt = Date.now();
      const next = listAll();
      this.#listed ??= next;
      const take = () => (this.#listed = next);
      next.then(take, take).catch(() => {});
    }
    return this.#listed!;
  }
}

/** Open files first, then the rest, then their folders. */
async function listAll(): Promise<Listed[]> {
  const open = vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .flatMap(({ input }) => (input instanceof vscode.TabInputText && input.uri.scheme === 'file' ? input.uri : []))
    .map((uri): Listed => ({ kind: 'file', name: vscode.workspace.asRelativePath(uri), path: uri.fsPath }));
  const roots = vscode.workspace.workspaceFolders ?? [];
  const found = await Promise.all(
    roots.map((root) => listRoot(root.uri.fsPath, roots.length > 1 ? `${root.name}/` : '')),
  );
  return [...new Map([...open, ...found.flat()].map((listed) => [listed.name, listed])).values()];
}

async function listRoot(root: string, prefix: string): Promise<Listed[]> {
  const output = await runRipgrep(findRipgrep(), [...WHICH_FILES, '--glob=!node_modules', '--files'], root);
  const files = output.replaceAll(sep, '/').split('\0').filter(Boolean);
  const folders = new Set<string>();
  for (const file of files) {
    for (let end = file.indexOf('/'); end >= 0; end = file.indexOf('/', end + 1)) folders.add(file.slice(0, end + 1));
  }
  const as = (kind: Listed['kind']) => (name: string) => ({
    kind,
    name: prefix + name,
    path: join(root, name).replace(/[\\/]$/, ''),
  });
  return [...files.map(as('file')), ...[...folders].map(as('folder'))];
}
