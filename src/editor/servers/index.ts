import * as vscode from 'vscode';
import { registerCommands } from '../commands';
import type { Core, Feature } from '../feature';
import { complain } from '../notices';
import { open } from '../places';
import { Actions } from './actions';
import { attachablesOf } from './attachables';
import { Debugger } from './debugger';
import { Diagnostics } from './diagnostics';
import { Roster } from './roster';
import { watchSources } from './sources';
import { problemOf } from './states';
import { serversView } from './view';
import { watchServers } from './watchers';

export function servers(core: Core): Feature & { roster: Roster } {
  const { context, catalogue, changes } = core;
  const roster = new Roster(core);
  const { registry, signIns, sources } = roster;
  const debug = new Debugger(roster);
  const actions = new Actions(roster, debug);
  const diagnostics = new Diagnostics();
  const update = () => {
    roster.update();
    diagnostics.update();
  };
  catalogue.add(registry);
  registry.on('change', () => changes.fire());
  context.subscriptions.push(
    actions,
    debug,
    watchServers(roster, debug),
    diagnostics,
    serversView(roster, actions),
    watchSources(update),
    vscode.workspace.onDidChangeWorkspaceFolders(() => registry.rootsChanged()),
    vscode.window.registerUriHandler(signIns),
    registerCommands({
      ...actions.commands,
      addServer: async () => (await import('./add')).addServer(roster).catch(complain),
      importServers: async () => (await import('./import')).importServers(roster, context).catch(complain),
      openServersFile: (file?: string) => open({ file }),
      pasteSignInAddress: () => signIns.askForAddress(),
      refreshServers() {
        update();
        return registry.refresh();
      },
    }),
  );
  update();

  return {
    roster,
    servers: () =>
      registry.servers.map(({ entry, state, tools }) => ({ name: entry.name, state: state.name, tools: tools.length })),
    consents: () =>
      roster.consentRequests.map((request) => ({
        ...request,
        give: () => void actions.consent(request.id).catch(complain),
      })),
    problems: () => [
      ...sources.problems,
      // The panel has cards of its own for consent.
      ...roster.rows.filter(({ state }) => state !== 'needs consent').flatMap((row) => problemOf(row) ?? []),
    ],
    attachables: () => registry.servers.flatMap(attachablesOf),
    governingFiles: () => roster.governingFiles(),
    shutDown: () => registry.dispose(),
  };
}
