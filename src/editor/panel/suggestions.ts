import { basename } from 'node:path';
import * as vscode from 'vscode';
import { isLikelySecret } from '../../permissions/secrets';
import type { Suggestion } from '../../protocol/updates';
import { clip } from '../../text/clip';
import { count } from '../../text/count';
import type { Attachable, Core } from '../feature';
import type { Attachments } from './attachments';
import { WorkspaceFiles } from './files';
import { readProblems } from './sources';

const MOST_SHOWN = 8;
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
  /** The file or folder that choosing it attaches. */
  path?: string;
}

/** What the composer offers after `@`, `/` and `#`. */
export class Suggestions {
  readonly #files = new WorkspaceFiles();

  constructor(
    private readonly core: Core,
    private readonly attachments: Attachments,
  ) {}

  async matching(trigger: '@' | '/' | '#', query: string): Promise<Suggestion[]> {
    const [options, { default: fuzzysort }] = await Promise.all([this.after(trigger), import('fuzzysort')]);
    const limit = MOST_SHOWN * 4;
    const search = () => fuzzysort.go(query, options, { key: 'name', limit, threshold: WEAKEST_MATCH });
    const best = query ? search().map(({ obj }) => obj) : options.slice(0, limit);
    // A likely secret has to be spelled out, so that Enter on a near miss cannot attach it.
    const isSafe = ({ path }: Option) => !path || !isLikelySecret(path) || query.endsWith(basename(path));
    return best
      .filter(isSafe)
      .slice(0, MOST_SHOWN)
      .map(({ kind, name, description = '' }) => ({
        kind,
        name,
        description: clip(description, LONGEST_DESCRIPTION),
      }));
  }

  async choose(kind: string, name: string): Promise<void> {
    const options = await this.after(['prompt', 'skill', 'command'].includes(kind) ? '/' : '@');
    const option = options.find((candidate) => candidate.kind === kind && candidate.name === name);
    if (!option) throw new Error(`The ${kind} ${name} is no longer there.`);
    await (option.path ? this.attachments.addFile(vscode.Uri.file(option.path), kind) : option.choose?.());
  }

  async after(trigger: '@' | '/' | '#'): Promise<Option[]> {
    if (trigger === '#') return this.#tools();
    if (trigger === '/') return [...(await this.attachables('skill', 'prompt')), ...commands()];
    const [files, resources] = await Promise.all([this.#files.list(), this.attachables('resource')]);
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
}

function commands(): Option[] {
  return SLASH_COMMANDS.map(([name, command, description]) => ({
    kind: 'command',
    name,
    description,
    choose: () => vscode.commands.executeCommand(`patchbay.${command}`),
  }));
}
