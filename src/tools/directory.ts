import { count } from '../text/count';
import { listWithin } from '../text/list';
import type { Catalogue } from './catalogue';
import type { Entry } from './entry';
import { cleanName } from './names';
import { byServer } from './servers';

const DIRECTORY_CHARACTERS = 2_400;
const SUMMARY_CHARACTERS = 1_200;

/**
 * What there is to find, within a fixed budget: tool names while they fit, then server names, then a count. A server's
 * tools are named all or not at all, so that no list passes for complete. It never holds prose from a server.
 */
export function directory(catalogue: Catalogue): string {
  const deferred = catalogue.entries.filter(({ tool }) => !tool.alwaysLoad && !tool.unlisted);
  const serverless = deferred.filter(({ tool }) => tool.server === undefined);
  const builtIn = serverless.filter(({ tool }) => tool.provider.scope === 'builtin');
  const custom = serverless.filter(({ tool }) => tool.provider.scope !== 'builtin');
  const summary = serverSummary(catalogue);

  let room = DIRECTORY_CHARACTERS - summary.length;
  const fits = (line: string) => line.length < room && (room -= line.length + 1) >= 0;
  const own = [builtIn, custom]
    .filter((group) => group.length > 0)
    .flatMap((group) => {
      const line = group.map(({ name }) => name).join(' ');
      return [line, `${count(group.length, 'tool')} of no server`].find(fits) ?? [];
    });
  // Among hundreds of servers, the few that would fit say nothing about the rest.
  const servers = namedServers(catalogue) ? [...byServer(deferred).values()].map(serverLine) : [];
  const listed = servers.toSorted((a, b) => a.length - b.length).filter(fits);
  return [...own, ...listed.toSorted(), summary].join('\n');
}

/** One line on the servers and their state. Claude is told again when it changes. */
export function serverSummary(catalogue: Catalogue): string {
  const named = namedServers(catalogue);
  if (named) return `Servers: ${named}.`;
  const servers = byServer(catalogue.entries);
  const absent = absentServers(catalogue);
  const total = `${count(servers.size, 'server')} with ${count([...servers.values()].flat().length, 'tool')}.`;
  return absent ? `${total} Unavailable: ${absent}.` : total;
}

/** The servers whose tools are missing, and why. */
export function absentServers({ absent }: Catalogue): string {
  return listWithin(
    absent.map(({ server, state }) => `${cleanName(server)} (${state})`).toSorted(),
    SUMMARY_CHARACTERS / 2,
  );
}

/** Every server, with the number of its tools if there is room for that too. */
function namedServers(catalogue: Catalogue): string | undefined {
  const servers = [...byServer(catalogue.entries)];
  const counted = servers.map(([server, { length }]) => `${cleanName(server)} (${count(length, 'tool')})`);
  const bare = servers.map(([server]) => cleanName(server));
  return [counted, bare]
    .map((names) => [...names, absentServers(catalogue)].filter(Boolean).join(', ') || 'none')
    .find((line) => line.length <= SUMMARY_CHARACTERS);
}

/** What all the names start with, said once, and then the rest of each: `browser__page_: close open`. */
function serverLine(entries: Entry[]): string {
  const names = entries.map(({ name }) => name);
  const starts = Array.from(names[0]!.matchAll(/[_-]+(?=.)/g), (end) => names[0]!.slice(0, end.index + end[0].length));
  const shared = starts.findLast((start) => names.every((name) => name.startsWith(start) && name !== start));
  if (!shared || names.length === 1) return names.join(' ');
  return `${shared}: ${names.map((name) => name.slice(shared.length)).join(' ')}`;
}
