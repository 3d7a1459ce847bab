import { join } from 'node:path';
import * as vscode from 'vscode';
import { ConfigError } from '../../config/error';
import { namesOf, VariableError } from '../../config/variables';
import {
  launchKey,
  optionsOf,
  parseConfig,
  tryParseConfig,
  type ServerConfig,
  type ServerEntry,
  type Switches,
} from '../../mcp/config';
import { describeEntry, filesNamedBy } from '../../mcp/config/describe';
import { entryId, ownerOf } from '../../mcp/config/owner';
import { resolveConfig } from '../../mcp/config/resolve';
import { watchedBy, type Watched } from '../../mcp/config/watched';
import { ServerRegistry } from '../../mcp/registry';
import type { Server } from '../../mcp/server';
import type { ConsentRequest } from '../../protocol/updates';
import { Records } from '../../storage/records';
import { describeError } from '../../text/errors';
import type { Core } from '../feature';
import { Inputs } from '../inputs';
import { openPage, SignIns } from './sign-in';
import { Sources } from './sources';

export type RowState =
  Server['state']['name'] | ServerRegistry['held'][number]['hold'] | 'needs secret' | 'invalid' | 'overridden';

/** A configured server as the user sees it, whether or not it may start. */
export interface Row {
  id: string;
  entry: ServerEntry;
  state: RowState;
  reason?: string;
  server?: Server;
}

/** Every configured server: the registry, with what the editor knows about its entries. */
export class Roster {
  readonly sources = new Sources();
  readonly signIns = new SignIns();
  readonly inputs: Inputs;
  readonly registry: ServerRegistry;
  entries: ServerEntry[] = [];
  readonly #switches: Records<Switches>;
  readonly #debugged = new Set<string>();
  /** Why an entry could not be resolved, which decides the fix that is offered. */
  readonly #unresolved = new Map<string, unknown>();

  constructor({ context, consent, redactor }: Core) {
    const storage = context.globalStorageUri.fsPath;
    this.inputs = new Inputs(context.secrets, redactor);
    this.#switches = new Records(join(storage, 'switches'));
    this.registry = new ServerRegistry({
      consent,
      redactor,
      storage,
      env: process.env,
      isTrusted: () => vscode.workspace.isTrusted,
      resolve: (entry) => this.#resolve(entry),
      describe: (entry) => this.describe(entry),
      roots: () => (vscode.workspace.workspaceFolders ?? []).map(({ uri, name }) => ({ uri: uri.toString(), name })),
      openUrl: openPage,
      oauth: { secrets: context.secrets, listen: (request, signal) => this.signIns.listen(request, signal) },
    });
  }

  get rows(): Row[] {
    const servers = new Map(this.registry.servers.map((server) => [entryId(server.entry), server]));
    const holds = new Map(this.registry.held.map(({ entry, hold }) => [entryId(entry), hold]));
    return this.entries.map((entry): Row => {
      const id = entryId(entry);
      const server = servers.get(id);
      const hold = holds.get(id);
      const fault = hold === 'needs consent' && faultIn(entry);
      if (fault) return { id, entry, state: 'invalid', reason: fault };
      if (!server) return { id, entry, state: hold ?? 'overridden' };
      const { state } = server;
      const reason = 'reason' in state ? state.reason : undefined;
      return {
        id,
        entry,
        server,
        reason,
        state: state.name === 'failed' ? failure(this.#unresolved.get(id)) : state.name,
      };
    });
  }

  rowOf(entry: ServerEntry): Row | undefined {
    const id = entryId(entry);
    return this.rows.find((row) => row.id === id);
  }

  update(): void {
    const byId = new Map(this.sources.read().map((entry) => [entryId(entry), entry]));
    this.entries = [...byId].map(([id, entry]) => ({
      ...entry,
      switches: this.#switches.get(id),
      isDebugged: this.#debugged.has(id),
    }));
    this.registry.update(this.entries);
  }

  /** Switches are kept outside the entry, so that a click never changes a file that others share. */
  setSwitches(id: string, change: (switches: Switches) => Switches): void {
    const switches = this.#switches.get(id) ?? {};
    this.#switches.set(id, { ...switches, ...change(switches) });
    this.update();
  }

  /** Counts from the server's next start. */
  setDebugged(entry: ServerEntry, isOn: boolean): void {
    if (isOn) this.#debugged.add(entryId(entry));
    else this.#debugged.delete(entryId(entry));
    this.update();
  }

  watchedBy(entry: ServerEntry): Watched[] {
    return watchedBy(entry.value, this.#scope(entry));
  }

  /** There is nothing to agree to in an entry that cannot start. */
  get consentRequests(): ConsentRequest[] {
    const waiting = this.rows.filter(({ state }) => state === 'needs consent').map(({ entry }) => launchKey(entry));
    return this.registry.consentRequests.filter(({ id }) => waiting.includes(id));
  }

  describe(entry: ServerEntry): string {
    return describeEntry(entry, this.#scope(entry));
  }

  governingFiles(): string[] {
    return this.entries.flatMap((entry) => filesNamedBy(entry, this.#scope(entry)));
  }

  /** Asks for the entry's inputs, or only for those that have no value. False means that the user cancelled. */
  async askForInputs(entry: ServerEntry, which: 'all' | 'missing'): Promise<boolean> {
    const owner = ownerOf(entry);
    for (const id of inputsOf(entry)) {
      if (which === 'missing' && (await this.inputs.get(owner, id)) !== undefined) continue;
      if ((await this.inputs.ask(owner, id)) === undefined) return false;
    }
    return true;
  }

  /** Lets go of what was kept for an entry that is being removed. */
  async forget(entry: ServerEntry): Promise<void> {
    this.#switches.delete(entryId(entry));
    await Promise.all(inputsOf(entry).map((id) => this.inputs.delete(ownerOf(entry), id)));
  }

  /** Never prompts: a box that opens by itself would take the keys that someone is typing elsewhere. */
  async #resolve(entry: ServerEntry) {
    this.#unresolved.delete(entryId(entry));
    try {
      const config = { ...(await resolveConfig(entry.value, this.#scope(entry))), ...optionsOf(entry) };
      return entry.isDebugged ? withInspector(config) : config;
    } catch (error) {
      this.#unresolved.set(entryId(entry), error);
      throw error;
    }
  }

  #scope(entry: ServerEntry) {
    return this.inputs.scope(ownerOf(entry), entry.folder);
  }
}

export const isLocal = ({ value }: ServerEntry) => 'command' in (tryParseConfig(value) ?? {});
export const inputsOf = ({ value }: ServerEntry) => namesOf('input', tryParseConfig(value));

/** On any free port, and with its address on stderr alone, where no other program can ask for it. */
function withInspector(config: ServerConfig): ServerConfig {
  if (!('command' in config)) return config;
  const NODE_OPTIONS = `${config.env?.NODE_OPTIONS ?? ''} --inspect=127.0.0.1:0 --inspect-publish-uid=stderr`;
  return { ...config, env: { ...config.env, NODE_OPTIONS } };
}

function faultIn({ value }: ServerEntry): string | undefined {
  try {
    parseConfig(value);
    return undefined;
  } catch (error) {
    return describeError(error);
  }
}

function failure(unresolved: unknown): RowState {
  if (unresolved instanceof VariableError) return unresolved.reference.kind === 'input' ? 'needs secret' : 'invalid';
  return unresolved instanceof ConfigError ? 'invalid' : 'failed';
}
