import * as vscode from 'vscode';
import type { Suggestion } from '../../protocol/updates';
import { clip } from '../../text/clip';
import { count } from '../../text/count';
import type { Attachable, Core } from '../feature';
import type { Attachments } from './attachments';
import { readProblems } from './sources';

const MOST_SHOWN = 8;
const MOST_FILES = 50_000;
const FILES_FRESH_MS = 5000;
const LONGEST_DESCRIPTION = 200;
const WEAKEST_MATCH = 0.2;
const ICONS = { resource: 'database', prompt: 'comment', skill: 'book' };

const SLASH_COMMANDS = [
  ['compact', 'compact', 'Replace the context with a summary'],
  ['new', 'newChat', 'Start a new chat'],
  ['history', 'showHistory', 'Search earlier chats'],
  ['model', 'chooseModel', 'Choose the model'],
  ['effort', 'chooseEffort', 'Choose how hard Claude thinks'],
  ['permissions', 'managePermissions', 'List and revoke what you have allowed'],
  ['export', 'exportChat', 'Export this chat to Markdown'],
] as const;

/** A suggestion and what choosing it does. */
export interface Option extends Suggestion {
  choose?(): unknown;
}

/** What the composer offers after `@`, `/` and `#`. */
export class Suggestions {
  #files: { at: number; options: Promise<Option[]> } | undefined;

  constructor(
    private readonly core: Core,
    private readonly attachments: Attachments,
  ) {}

  async matching(trigger: '@' | '/' | '#', query: string): Promise<Suggestion[]> {
    const [options, { default: fuzzysort }] = await Promise.all([this.after(trigger), import('fuzzysort')]);
    const search = () => fuzzysort.go(query, options, { key: 'name', limit: MOST_SHOWN, threshold: WEAKEST_MATCH });
    const best = query ? search().map(({ obj }) => obj) : options.slice(0, MOST_SHOWN);
    return best.map(({ kind, name, description = '' }) => ({
      kind,
      name,
      description: clip(description, LONGEST_DESCRIPTION),
    }));
  }

  async choose(kind: string, name: string): Promise<void> {
    const options = await this.after(['prompt', 'skill', 'command'].includes(kind) ? '/' : '@');
    const option = options.find((candidate) => candidate.kind === kind && candidate.name === name);
    if (!option) throw new Error(`The ${kind} ${name} is no longer there.`);
    await option.choose?.();
  }

  async after(trigger: '@' | '/' | '#'): Promise<Option[]> {
    if (trigger === '#') return this.#tools();
    if (trigger === '/') return [...(await this.attachables('skill', 'prompt')), ...commands()];
    const [files, resources] = await Promise.all([this.#workspaceFiles(), this.attachables('resource')]);
    return [this.#problems(), ...files, ...resources];
  }

  async attachables(...kinds: Attachable['kind'][]): Promise<Option[]> {
    const lists = await Promise.all(this.core.features.map(async (feature) => (await feature.attachables?.()) ?? []));
    return lists
      .flat()
      .filter(({ kind }) => kinds.includes(kind))
      .map((attachable) => ({ ...attachable, choose: () => this.#attach(attachable) }));
  }

  async #attach(attachable: Attachable): Promise<boolean> {
    const chat = this.core.chats.current;
    const attachment = await attachable.load();
    if (attachment) this.attachments.add(attachment, ICONS[attachable.kind], chat);
    return attachment !== undefined;
  }

  #problems(): Option {
    const read = () => readProblems((path) => this.core.policy.mayReadUnasked(path));
    const choose = () => this.attachments.add(read(), 'warning');
    return { kind: 'problems', name: 'problems', description: 'Errors and warnings', choose };
  }

  #tools(): Option[] {
    const { entries } = this.core.catalogue;
    const servers = new Map<string, number>();
    for (const { tool } of entries) if (tool.server) servers.set(tool.server, (servers.get(tool.server) ?? 0) + 1);
    return [
      ...[...servers].map(([name, tools]): Option => ({ kind: 'server', name, description: count(tools, 'tool') })),
      ...entries.map(({ name, tool }): Option => ({ kind: 'tool', name, description: tool.description })),
    ];
  }

  #workspaceFiles(): Promise<Option[]> {
    if (!this.#files || Date.now() - this.#files.at > FILES_FRESH_MS) {
      this.#files = { at: Date.now(), options: this.#listFiles() };
    }
    return this.#files.options;
  }

  /** Open files first, then the rest, then their folders. */
  async #listFiles(): Promise<Option[]> {
    const open = vscode.window.tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .flatMap(({ input }) => (input instanceof vscode.TabInputText && input.uri.scheme === 'file' ? input.uri : []));
    const found = await vscode.workspace.findFiles('**', excluded(), MOST_FILES);
    const files = new Map([...open, ...found].map((uri) => [vscode.workspace.asRelativePath(uri), uri]));
    const folders = new Map<string, vscode.Uri>();
    for (const [name, uri] of files) {
      const parts = name.startsWith('/') ? [] : name.split('/');
      for (let up = 1; up < parts.length; up++) {
        const folder = `${parts.slice(0, -up).join('/')}/`;
        if (!folders.has(folder)) folders.set(folder, vscode.Uri.joinPath(uri, '../'.repeat(up).slice(0, -1)));
      }
    }
    const options = (kind: 'file' | 'folder', uris: Map<string, vscode.Uri>) =>
      [...uris].map(([name, uri]) => ({ kind, name, choose: () => this.attachments.addFile(uri, kind) }));
    return [...options('file', files), ...options('folder', folders)];
  }
}

function commands(): Option[] {
  return SLASH_COMMANDS.map(([name, command, description]) => ({
    kind: 'command',
    name,
    description,
    choose: () => vscode.commands.executeCommand(`patchbay.${command}`),
  }));
}

/** What the editor's own file search leaves out. */
function excluded(): string {
  const globs = ['files', 'search'].flatMap((section) =>
    Object.entries(vscode.workspace.getConfiguration(section).get<object>('exclude', {})),
  );
  // Braces do not nest.
  return `{${globs.flatMap(([glob, on]) => (on === true && !glob.includes('{') ? glob : [])).join(',')}}`;
}
