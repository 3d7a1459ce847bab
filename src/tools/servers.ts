import type { Catalogue } from './catalogue';
import type { Entry } from './entry';
import { cleanName } from './names';

/** The tools of each server, under the server's own name. */
export function byServer(entries: readonly Entry[]): Map<string, Entry[]> {
  const groups = new Map<string, Entry[]>();
  for (const entry of entries) {
    const { server } = entry.tool;
    if (server !== undefined && !groups.get(server)?.push(entry)) groups.set(server, [entry]);
  }
  return groups;
}

/** The server that `text` names, as `github`, `GitHub`, `github__` or `github/*`. It may have no tools just now. */
export function serverNamed(catalogue: Catalogue, text: string): string | undefined {
  const name = text.trim().replace(/(__|\/)\*?$/, '');
  const servers = [...byServer(catalogue.entries).keys(), ...catalogue.absent.map(({ server }) => server)];
  return (
    servers.find((server) => server === name) ??
    servers.find((server) => [server, cleanName(server)].some((known) => known.toLowerCase() === name.toLowerCase()))
  );
}

export function toolsOf(catalogue: Catalogue, server: string): Entry[] {
  return catalogue.entries.filter(({ tool }) => tool.server === server);
}
