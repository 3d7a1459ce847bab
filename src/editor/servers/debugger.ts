import * as vscode from 'vscode';
import type { Server } from '../../mcp/server';
import type { Roster } from './roster';

const ANNOUNCEMENT = /^Debugger listening on (ws:\/\/127\.0\.0\.1:\d+\/[\w-]+)$/;

/** Debug Server. A server's inspector is open, and its calls have no time limit, only while a session is attached. */
export class Debugger {
  /** The inspector that each server's session is attached to, once it has one. */
  readonly #addresses = new Map<Server, string | undefined>();
  readonly #listener = vscode.debug.onDidTerminateDebugSession(({ configuration, parentSession }) => {
    if (parentSession) return;
    for (const [server, address] of this.#addresses) {
      if (address && address === configuration.websocketAddress) void this.#end(server);
    }
  });

  constructor(private readonly roster: Roster) {}

  isOn(server: Server): boolean {
    return this.#addresses.has(server);
  }

  async start(server: Server): Promise<void> {
    const { name, folder } = server.entry;
    this.#addresses.set(server, undefined);
    this.roster.setDebugged(server.entry, true);
    try {
      const websocketAddress = await restartInspected(server);
      this.#addresses.set(server, websocketAddress);
      const isAttached = await vscode.debug.startDebugging(
        vscode.workspace.getWorkspaceFolder(vscode.Uri.file(folder)),
        {
          type: 'node',
          request: 'attach',
          name: `MCP server ${name}`,
          websocketAddress,
          cwd: server.config && 'command' in server.config ? server.config.cwd : folder,
          skipFiles: ['<node_internals>/**'],
        },
      );
      if (!isAttached) throw new Error(`The debugger did not attach to ${name}.`);
    } catch (error) {
      await this.#end(server);
      throw error;
    }
  }

  dispose(): void {
    this.#listener.dispose();
  }

  async #end(server: Server): Promise<void> {
    this.#addresses.delete(server);
    this.roster.setDebugged(server.entry, false);
    // An inspector lets whoever reaches it run code, so its process does not go on.
    if (server.state.name !== 'failed') await server.stop();
  }
}

/** Gives the inspector's address. Launchers such as npx and tsx announce theirs too, but before the server does. */
async function restartInspected(server: Server): Promise<string> {
  let address: string | undefined;
  const listen = (line: string) => (address = ANNOUNCEMENT.exec(line)?.[1] ?? address);
  server.log.on('line', listen);
  await server.restart().finally(() => server.log.off('line', listen));
  const { state, entry } = server;
  if (state.name !== 'running')
    throw new Error(`${entry.name} did not start. ${'reason' in state ? state.reason : ''}`);
  if (!address) throw new Error(`${entry.name} does not run on Node.js, so this debugger cannot attach to it.`);
  return address;
}
