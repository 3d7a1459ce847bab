import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Watched } from '../../mcp/config/watched';
import type { Server } from '../../mcp/server';
import { describeError } from '../../text/errors';
import type { Debugger } from './debugger';
import type { Roster } from './roster';

/** A save or a build writes several times. */
const SETTLE_MS = 300;
/** How late the news of a change may come. */
const ECHO_MS = 1_000;
const MOST_RESTARTS_IN_A_ROW = 5;

/** Keeps a watcher on the sources of each server that may start and has `watch`. */
export function watchServers(roster: Roster, debug: Debugger): vscode.Disposable {
  const watchers = new Map<Server, vscode.Disposable>();
  const reload = async (server: Server) => {
    if (debug.isOn(server)) return debug.start(server);
    if (server.state.name === 'running') return server.restart();
    await server.stop();
    await server.refresh();
  };
  const follow = (servers = roster.registry.servers) => {
    for (const [server, watcher] of watchers) {
      if (servers.includes(server)) continue;
      watcher.dispose();
      watchers.delete(server);
    }
    for (const server of servers) {
      if (!watchers.has(server)) watchers.set(server, watch(server, roster.watchedBy(server.entry), reload));
    }
  };
  roster.registry.on('change', follow);
  return new vscode.Disposable(() => {
    roster.registry.off('change', follow);
    follow([]);
  });
}

function watch(server: Server, watched: Watched[], reload: (server: Server) => Promise<void>): vscode.Disposable {
  let changed: string | undefined;
  let isBusy = false;
  const report = (error: unknown) => void server.log.add(describeError(error));
  const catchUp = async () => {
    isBusy = true;
    for (let restarts = 0; changed && restarts < MOST_RESTARTS_IN_A_ROW; restarts++) {
      await sleep(SETTLE_MS);
      if (!changed) break;
      server.log.add(`${changed} changed, so the server starts again.`);
      changed = undefined;
      await reload(server).catch(report);
      await sleep(ECHO_MS);
    }
    if (changed) server.log.add(`${changed} keeps changing. If the server writes it, leave it out of "watch".`);
    isBusy = false;
  };
  const touched = (name: string) => {
    changed = name;
    if (!isBusy) void catchUp();
  };
  const watchers = watched.map(async (item) => {
    const { watchFiles } = await import('../../mcp/watch-files');
    return watchFiles(item, touched).on('error', report);
  });
  for (const watcher of watchers) watcher.catch(report);
  return new vscode.Disposable(() => {
    changed = undefined;
    for (const watcher of watchers) watcher.then((started) => started.close()).catch(() => {});
  });
}
