import * as vscode from 'vscode';
import type { Core, Feature } from '../feature';
import { Attachments } from './attachments';
import { chatCommands, contextCommands, offerFixes } from './commands';
import { Connection } from './connection';
import { intentHandlers } from './intents';
import { Panel, SIDE_VIEW, TAB } from './panel';
import { describeSetup } from './setup';
import { Suggestions } from './suggestions';

export function chatPanel(core: Core): Feature {
  const { context, chats, catalogue, changes } = core;
  const attachments = new Attachments(core);
  const connection = new Connection(core);
  const parts = { attachments, connection, suggestions: new Suggestions(core, attachments) };
  const setup = () => describeSetup(core, connection.keyCheck);
  const panel = new Panel(core, attachments, setup, intentHandlers(core, parts));

  const showSetup = () => panel.showSetup();
  catalogue.on('setAside', showSetup);
  chats.on('activity', showSetup);
  context.subscriptions.push(
    vscode.window.registerWebviewViewProvider(
      SIDE_VIEW,
      { resolveWebviewView: (view) => panel.showIn(view) },
      { webviewOptions: { retainContextWhenHidden: true } },
    ),
    vscode.window.registerWebviewPanelSerializer(TAB, { deserializeWebviewPanel: async (tab) => panel.showIn(tab) }),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('patchbay') && showSetup()),
    context.secrets.onDidChange(showSetup),
    changes.event(showSetup),
    chatCommands(core, panel, parts),
    contextCommands(core, panel, parts),
    offerFixes(),
  );
  return { shutDown: () => chats.dispose() };
}
