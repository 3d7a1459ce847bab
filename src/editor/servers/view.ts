import * as vscode from 'vscode';
import { count } from '../../text/count';
import { complain } from '../notices';
import type { Actions } from './actions';
import type { Roster, Row } from './roster';
import { problemOf } from './states';
import { ServerTree } from './tree';

const VIEW = 'patchbay.servers';

/** The Servers view, and the status bar item that leads to it. */
export function serversView(roster: Roster, actions: Actions): vscode.Disposable {
  const tree = new ServerTree(roster);
  const view = vscode.window.createTreeView(VIEW, { manageCheckboxStateManually: true, treeDataProvider: tree });
  const status = vscode.window.createStatusBarItem(VIEW, vscode.StatusBarAlignment.Right);
  status.name = 'Patchbay Servers';
  status.command = `${VIEW}.focus`;

  const show = () => {
    const { problems } = roster.sources;
    view.message = problems.map(({ subject, text }) => `${subject}. ${text}`).join('\n');
    showHealth(
      status,
      roster.rows,
      problems.map(({ subject }) => subject),
    );
    tree.refresh();
  };
  roster.registry.on('change', show);
  const switching = view.onDidChangeCheckboxState(({ items }) => {
    for (const [{ row, tool }, state] of items) {
      const isOn = state === vscode.TreeItemCheckboxState.Checked;
      if (tool === undefined) actions.setEnabled(row, isOn).catch(complain);
      else actions.setToolEnabled(row, tool, isOn);
    }
  });
  return vscode.Disposable.from({ dispose: () => roster.registry.off('change', show) }, switching, view, status, tree);
}

function showHealth(status: vscode.StatusBarItem, rows: Row[], brokenFiles: string[]): void {
  const troubles = [...rows.flatMap((row) => problemOf(row)?.subject ?? []), ...brokenFiles];
  const having = (...states: Row['state'][]) => rows.filter(({ state }) => states.includes(state)).length;
  const ready = having('idle', 'running');
  const icon = having('starting', 'restarting') > 0 ? 'loading~spin' : 'plug';
  const summary = `Patchbay: ${count(ready, 'server')} ready, ${having('running')} running`;
  status.text = `$(${icon}) ${ready}${troubles.length > 0 ? ` $(warning) ${troubles.length}` : ''}`;
  status.tooltip = [summary, ...troubles].join('\n');
  status.accessibilityInformation = { label: [summary, ...troubles].join('. ') };
  if (rows.length + troubles.length > 0) status.show();
  else status.hide();
}
