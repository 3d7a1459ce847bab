import * as vscode from 'vscode';
import type { Chats } from '../agent/chats';
import type { ServerRegistry } from '../mcp/registry';
import type { Account } from './account';

/** Registers each handler as `patchbay.<name>`. */
export function registerCommands(handlers: Record<string, (...args: never[]) => unknown>): vscode.Disposable {
  const commands = Object.entries(handlers).map(([name, run]) =>
    vscode.commands.registerCommand(`patchbay.${name}`, run as () => unknown),
  );
  return vscode.Disposable.from(...commands);
}

export function chatCommands(chats: Chats, account: Account, registry: ServerRegistry): vscode.Disposable {
  const openChat = () => vscode.commands.executeCommand('patchbay.chat.focus');
  return registerCommands({
    openChat,
    newChat: () => Promise.all([chats.startNew(), openChat()]),
    async ask(question?: unknown) {
      const text = typeof question === 'string' ? question : await vscode.window.showInputBox({ title: 'Ask Claude' });
      if (!text?.trim()) return;
      const chat = chats.current;
      await Promise.all([openChat(), chat.send(text)]);
      await chat.idle;
    },
    setApiKey: () => account.askForKey(),
    refreshServers: () => registry.refresh(),
    openSettings: () => vscode.commands.executeCommand('workbench.action.openSettings', '@ext:patchbay.patchbay'),
  });
}
