import * as vscode from 'vscode';
import { readText } from '../../config/read-text';
import type { ServerEntry } from '../../mcp/config';
import { PROJECT_FILES, serversInFile } from '../../mcp/config/files';
import { listServers, type Listed } from '../../mcp/config/listing';
import type { Problem } from '../../protocol/updates';
import { describeError } from '../../text/errors';
import { folderSettings, labelOf, projectFiles } from '../places';
import { scopedSetting, valuesOf } from '../settings';
import { openFolders } from '../workspace';

/** A save may empty a file before it fills it. */
const SETTLE_MS = 200;

interface Source extends Pick<ServerEntry, 'scope' | 'file' | 'folder'> {
  list: () => Listed[];
}

/** The entries in settings and in the workspace's config files. */
export class Sources {
  /** The files that could not be read this time. */
  problems: Problem[] = [];
  readonly #lastGood = new Map<string | undefined, Listed[]>();

  /** Widest first, since the last entry with a name is the one that counts. */
  read(): ServerEntry[] {
    this.problems = [];
    const settings = settingSources();
    return [
      ...settings.filter(({ scope }) => scope === 'user'),
      ...openFolders().flatMap(fileSources),
      ...settings.filter(({ scope }) => scope === 'workspace'),
    ].flatMap((source) => this.#entriesOf(source));
  }

  #entriesOf({ list, ...place }: Source): ServerEntry[] {
    const { file } = place;
    try {
      this.#lastGood.set(file, list());
    } catch (error) {
      const kept = this.#lastGood.get(file)?.length ? ' Its servers stay as they were.' : '';
      this.problems.push({
        subject: `${labelOf(place)} cannot be read`,
        text: describeError(error) + kept,
        fix: { label: 'Open File', command: 'patchbay.openServersFile', args: file ? [file] : [] },
      });
    }
    return (this.#lastGood.get(file) ?? []).map(({ name, value, inputs }) => ({ name, value, inputs, ...place }));
  }
}

/** Calls back when `Sources.read` may have something new. */
export function watchSources(changed: () => void): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  const soon = () => {
    clearTimeout(timer);
    timer = setTimeout(changed, SETTLE_MS);
  };
  const watcher = vscode.workspace.createFileSystemWatcher(`**/{${Object.keys(PROJECT_FILES).join(',')},.vscode}`);
  return vscode.Disposable.from(
    watcher,
    watcher.onDidCreate(soon),
    watcher.onDidChange(soon),
    watcher.onDidDelete(soon),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration('patchbay.mcpServers') && changed(),
    ),
    vscode.workspace.onDidChangeWorkspaceFolders(changed),
    vscode.workspace.onDidGrantWorkspaceTrust(changed),
    // Another window may have switched something off.
    vscode.window.onDidChangeWindowState(({ focused }) => focused && soon()),
    { dispose: () => clearTimeout(timer) },
  );
}

function fileSources(folder: string): Source[] {
  return projectFiles(folder).map(({ scope, file, layout }) => ({
    scope,
    file,
    folder,
    list: () => serversInFile(readText(file) ?? '', layout),
  }));
}

function settingSources(): Source[] {
  const { workspaceFile } = vscode.workspace;
  const isInWorkspaceFile = workspaceFile && valuesOf('mcpServers').workspaceValue !== undefined;
  const scopes = scopedSetting('mcpServers');
  const widest = scopes.find(({ scope }) => scope === 'workspace');
  return scopes.map((scoped) => {
    const { scope, folder, value } = scoped;
    const file = isInWorkspaceFile && scoped === widest ? workspaceFile.fsPath : folderSettings(folder).file;
    return { scope, folder, ...(scope === 'workspace' && { file }), list: () => listServers(value) };
  });
}
