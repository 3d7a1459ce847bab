import { count } from '../text/count';
import type { Catalogue } from './catalogue';
import type { Entry } from './entry';
import { cleanName } from './names';

const DIRECTORY_CHARACTERS = 4_500;
const SUMMARY_CHARACTERS = 1_200;

/** What there is to find, within a fixed budget. It holds cleaned names only, never prose from a server. */
export function directory(catalogue: Catalogue): string {
  const deferred = catalogue.entries.filter(({ tool }) => !tool.alwaysLoad);
  const own = deferred.filter(({ tool }) => tool.server === undefined).map(({ name }) => name);
  const servers = [...byServer(deferred)].map(([server, entries]) => {
    return `${server}__: ${entries.map(({ name }) => name.replace(`${server}__`, '')).join(' ')}`;
  });
  const everyName = [own.join(' '), ...servers].join('\n');
  const names = everyName.length <= DIRECTORY_CHARACTERS ? everyName : own.join(' ').slice(0, DIRECTORY_CHARACTERS);
  return `${names}\n${serverSummary(catalogue)}`;
}

/** One line on the servers and their state. Claude is told again when it changes. */
export function serverSummary(catalogue: Catalogue): string {
  const servers = [
    ...[...byServer(catalogue.entries)].map(([server, { length }]) => `${server} (${count(length, 'tool')})`),
    ...catalogue.absent.map(({ server, state }) => `${cleanName(server)} (${state})`),
  ].toSorted();
  const named = `Servers: ${servers.join(', ') || 'none'}.`;
  if (named.length <= SUMMARY_CHARACTERS) return named;
  return `${count(servers.length, 'server')} with ${count(catalogue.entries.length, 'tool')}.`;
}

function byServer(entries: readonly Entry[]): Map<string, Entry[]> {
  const groups = new Map<string, Entry[]>();
  for (const entry of entries) {
    if (entry.tool.server === undefined) continue;
    const server = cleanName(entry.tool.server);
    if (!groups.get(server)?.push(entry)) groups.set(server, [entry]);
  }
  return groups;
}
