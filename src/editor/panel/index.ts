import * as vscode from 'vscode';
import { registerCommands } from '../commands';
import type { Core, Feature } from '../feature';
import { Panel } from './panel';

export function chatPanel(core: Core): Feature {
  const { context, chats, account, catalogue, changes } = core;
  const panel = new Panel(core);
  const showSetup = () => void panel.showSetup();
  const openChat = () => vscode.commands.executeCommand('patchbay.chat.focus');
  catalogue.on('setAside', showSetup);
  context.subscriptions.push(
    vscode.window.registerWebviewViewProvider('patchbay.chat', panel, {
      webviewOptions: { retainContextWhenHidden: true },
    }),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('patchbay') && showSetup()),
    context.secrets.onDidChange(showSetup),
    changes.event(showSetup),
    registerCommands({
      openChat,
      newChat: () => Promise.all([chats.startNew(), openChat()]),
      async ask(question?: unknown) {
        const text =
          typeof question === 'string' ? question : await vscode.window.showInputBox({ title: 'Ask Claude' });
        if (!text?.trim()) return;
        const chat = chats.current;
        await Promise.all([openChat(), chat.send(text)]);
        await chat.idle;
      },
      setApiKey: () => account.askForKey(),
      openSettings: () => vscode.commands.executeCommand('workbench.action.openSettings', '@ext:patchbay.patchbay'),
    }),
  );
  return { shutDown: () => chats.dispose() };
}
