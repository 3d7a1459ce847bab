import * as vscode from 'vscode';

/** Registers each handler as `patchbay.<name>`. */
export function registerCommands(handlers: Record<string, (...args: never[]) => unknown>): vscode.Disposable {
  const commands = Object.entries(handlers).map(([name, run]) =>
    vscode.commands.registerCommand(`patchbay.${name}`, run as () => unknown),
  );
  return vscode.Disposable.from(...commands);
}
