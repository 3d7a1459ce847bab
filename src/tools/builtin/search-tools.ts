import { frontRunners, type Match } from '../../search/ranking';
import { clip } from '../../text/clip';
import { count } from '../../text/count';
import { listWithin } from '../../text/list';
import type { Catalogue } from '../catalogue';
import { absentServers } from '../directory';
import type { Entry } from '../entry';
import { cleanName } from '../names';
import { serverNamed, toolsOf } from '../servers';
import { BUILTIN, textResult, type Tool, type ToolResult } from '../tool';

const LOADED_PER_QUERY = 3;
const NAMED_PER_QUERY = 10;
const COUNTED_PER_QUERY = 100;
/** A match with less than this share of the best one's score is named, not loaded. */
const WORTH_LOADING = 0.5;
const LISTING_CHARACTERS = 12_000;
const PATIENCE_MS = 15_000;

/** What one query loads, and what Claude is told besides. */
interface Finding {
  load: Entry[];
  remark?: string;
}

export function searchTools(catalogue: Catalogue): Tool {
  return {
    name: 'search_tools',
    description:
      "Finds tools and loads their definitions. Give one query for each need: a few words on what the tool does, or its exact name. A server's name lists all its tools.",
    inputSchema: {
      type: 'object',
      properties: { queries: { type: 'array', items: { type: 'string' }, minItems: 1, maxItems: 10 } },
      required: ['queries'],
    },
    provider: BUILTIN,
    alwaysLoad: true,
    prepare: ({ queries }) => ({ effects: [], run: () => search(catalogue, queries as string[]) }),
  };
}

async function search(catalogue: Catalogue, queries: string[]): Promise<ToolResult> {
  await catalogue.settled(PATIENCE_MS);
  const findings = (await Promise.all([...new Set(queries)].map((query) => answer(catalogue, query)))).flat();
  const absent = absentServers(catalogue);
  const remarks = [...findings.map(({ remark }) => remark), absent && `Not searched: ${absent}.`];
  const load = new Set(findings.flatMap((finding) => finding.load.map(({ name }) => name)));
  return { ...textResult(remarks.filter(Boolean).join('\n')), load: [...load] };
}

async function answer(catalogue: Catalogue, query: string): Promise<Finding[]> {
  const server = serverNamed(catalogue, query);
  if (server !== undefined) await catalogue.refresh(server);
  const matches = await catalogue.matches(query, COUNTED_PER_QUERY);
  const owners = matches.filter(({ named }) => named === 'exactly').map(({ item }) => item);
  const byName = [
    exactly(catalogue.get(query.trim()), owners),
    server === undefined ? undefined : listing(server, toolsOf(catalogue, server)),
  ].filter((finding) => finding !== undefined);
  return byName.length > 0 ? byName : [bestOf(matches, JSON.stringify(clip(query, 100)))];
}

/** A full name loads its tool. Among the owners of a name that several servers share, Claude must choose. */
function exactly(inFull: Entry | undefined, owners: Entry[]): Finding | undefined {
  const all = [...new Set([inFull ?? [], owners].flat())];
  if (all.length === 0) return undefined;
  if (all.length === 1) return { load: all };
  const remark = `Several tools have that name. Load one by its full name: ${nameList(all)}.`;
  return { load: inFull ? [inFull] : [], remark };
}

function bestOf(matches: Match<Entry>[], query: string): Finding {
  if (matches.length === 0)
    return { load: [], remark: `Nothing matches ${query}. Try other words, or a server's name.` };
  const load = frontRunners(matches, WORTH_LOADING).slice(0, LOADED_PER_QUERY);
  const others = matches.map(({ item }) => item).filter((entry) => !load.includes(entry));
  if (others.length === 0) return { load };
  const total = matches.length === COUNTED_PER_QUERY ? `${COUNTED_PER_QUERY} or more` : matches.length;
  const next = nameList(others.slice(0, NAMED_PER_QUERY - load.length));
  return {
    load,
    remark: `Loaded ${load.length} of ${total} matches for ${query}. Next best, to load by name: ${next}.`,
  };
}

function listing(server: string, tools: Entry[]): Finding {
  const has = `${cleanName(server)} has ${count(tools.length, 'tool')}`;
  if (tools.length <= LOADED_PER_QUERY) return { load: tools, remark: `${has} available.` };
  return { load: [], remark: `${has}, to load by name: ${nameList(tools)}.` };
}

function nameList(entries: Entry[]): string {
  return listWithin(
    entries.map(({ name }) => name),
    LISTING_CHARACTERS,
  );
}
