import * as vscode from 'vscode';
import { withRemoved } from '../../config/jsonc';
import { launchKey, optionsOf } from '../../mcp/config';
import type { Server } from '../../mcp/server';
import { shown } from '../../text/shown';
import { complain, confirm, inform } from '../notices';
import { labelOf, reveal, rewrite } from '../places';
import type { Debugger } from './debugger';
import { inputsOf, isLocal, type Roster, type Row } from './roster';
import { SignInCancelled } from './sign-in';

/** A row of the view, a row's id from the panel, a server's name, or nothing from the Command Palette. */
type Target = { row: Row } | string | undefined;

const hasServer = (row: Row): row is Row & { server: Server } => row.server !== undefined;

/** What the user can do to one server. */
export class Actions {
  readonly #logs = new Map<string, { channel: vscode.OutputChannel; detach(): void }>();

  constructor(
    private readonly roster: Roster,
    private readonly debug: Debugger,
  ) {}

  get commands() {
    const withServer = (run: (row: Row & { server: Server }) => unknown) =>
      this.#command(hasServer, (row) => hasServer(row) && run(row));
    const any = () => true;
    return {
      startServer: withServer(
        async ({ entry, server }) => (await this.roster.askForInputs(entry, 'missing')) && server.start(),
      ),
      stopServer: withServer(({ server }) => server.stop()),
      restartServer: withServer(({ server }) =>
        this.debug.isOn(server) ? this.debug.start(server) : server.restart(),
      ),
      debugServer: this.#command(
        (row) => hasServer(row) && isLocal(row.entry),
        ({ server }) => server && this.debug.start(server),
      ),
      signInToServer: withServer(({ server }) => server.signIn()),
      signOutOfServer: withServer(({ server }) => server.signOut()),
      showServerLog: withServer((row) => this.#showLog(row)),
      setServerSecrets: this.#command(
        (row) => hasServer(row) && inputsOf(row.entry).length > 0,
        async ({ entry, server }) => (await this.roster.askForInputs(entry, 'all')) && server?.restart(),
      ),
      reviewServer: this.#command(
        ({ state }) => state === 'needs consent',
        (row) => this.#review(row),
      ),
      editServer: this.#command(any, ({ entry }) => reveal(entry)),
      removeServer: this.#command(any, (row) => this.#remove(row)),
      enableServer: this.#command(
        ({ state }) => state === 'disabled',
        (row) => this.setEnabled(row, true),
      ),
      disableServer: this.#command(
        ({ state }) => state !== 'disabled',
        (row) => this.setEnabled(row, false),
      ),
    };
  }

  async setEnabled({ id, entry }: Row, isOn: boolean): Promise<void> {
    this.roster.setSwitches(id, () => ({ disabled: !isOn }));
    if (!isOn || !optionsOf({ ...entry, switches: {} }).disabled) return;
    await this.#cut(entry, [['disabled'], ['enabled']]);
  }

  setToolEnabled({ id }: Row, tool: string, isOn: boolean): void {
    this.roster.setSwitches(id, ({ disabledTools = [] }) => ({
      disabledTools: [...disabledTools.filter((name) => name !== tool), ...(isOn ? [] : [tool])],
    }));
  }

  /** Records consent, then asks for the secrets that the servers it covers still lack. */
  async consent(requestId: string): Promise<void> {
    const waiting = this.roster.rows.filter(({ state }) => state === 'needs consent');
    this.roster.registry.giveConsent(requestId);
    for (const { entry } of waiting) {
      const server = this.roster.rowOf(entry)?.server;
      if (!server || inputsOf(entry).length === 0) continue;
      if ((await this.roster.askForInputs(entry, 'missing')) && server.state.name === 'failed') await server.refresh();
    }
  }

  dispose(): void {
    for (const { channel } of this.#logs.values()) channel.dispose();
  }

  #command(applies: (row: Row) => boolean, run: (row: Row) => unknown) {
    return async (target: Target) => {
      const row = await this.#choose(this.roster.rows.filter(applies), target);
      try {
        if (row) await run(row);
      } catch (error) {
        if (!(error instanceof SignInCancelled)) complain(error);
      }
    };
  }

  async #choose(rows: Row[], target: Target): Promise<Row | undefined> {
    const wanted = typeof target === 'object' ? target.row.id : target;
    if (wanted) return rows.findLast(({ id, entry }) => id === wanted || entry.name === wanted);
    if (rows.length === 0) {
      inform('There is no server that this applies to.');
      return undefined;
    }
    const items = rows.map((row) => ({
      label: row.entry.name,
      description: `${row.state} · ${labelOf(row.entry)}`,
      row,
    }));
    return (await vscode.window.showQuickPick(items, { title: 'Choose a server' }))?.row;
  }

  async #review({ entry }: Row): Promise<void> {
    const question = `Let this workspace start ${shown(entry.name)}?`;
    if (await confirm(question, this.roster.describe(entry), 'Allow')) await this.consent(launchKey(entry));
  }

  async #remove({ entry, server }: Row): Promise<void> {
    const detail = `Its entry in ${labelOf(entry)}, its secrets and its sign-in are deleted.`;
    if (!(await confirm(`Remove ${entry.name}?`, detail, 'Remove'))) return;
    await this.#cut(entry, [[]]);
    await (server ? server.signOut() : this.roster.registry.forgetSignIn(entry));
    await this.roster.forget(entry);
  }

  /** Takes these parts out of the entry as it is written. */
  async #cut(entry: Row['entry'], parts: string[][]): Promise<void> {
    const { editor, path } = await reveal(entry);
    if (!path) throw new Error(`${labelOf(entry)} has an error, or no longer has ${entry.name}. It was left as it is.`);
    await rewrite(editor, (text) => parts.reduce((edited, part) => withRemoved(edited, [...path, ...part]), text));
    this.roster.update();
  }

  #showLog({ id, entry, server: { log } }: Row & { server: Server }): void {
    this.#logs.get(id)?.detach();
    const channel = this.#logs.get(id)?.channel ?? vscode.window.createOutputChannel(`Patchbay: ${entry.name}`);
    const append = (line: string) => channel.appendLine(line);
    channel.replace(log.text.replace(/(?<=[^\n])$/, '\n'));
    log.on('line', append);
    this.#logs.set(id, { channel, detach: () => log.off('line', append) });
    channel.show(true);
  }
}
