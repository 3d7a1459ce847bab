import type { Catalogue } from '../catalogue';
import { cleanName } from '../names';
import { BUILTIN, textResult, type Tool, type ToolResult } from '../tool';

const LOADED_PER_QUERY = 3;
const NAMED_PER_QUERY = 8;
const PATIENCE_MS = 15_000;

export function searchTools(catalogue: Catalogue): Tool {
  return {
    name: 'search_tools',
    description:
      'Finds tools and loads their definitions. Give one query for each need: a few words on what the tool does, or its exact name.',
    inputSchema: {
      type: 'object',
      properties: { queries: { type: 'array', items: { type: 'string' }, minItems: 1, maxItems: 10 } },
      required: ['queries'],
    },
    provider: BUILTIN,
    alwaysLoad: true,
    prepare: ({ queries }) => ({
      effects: [],
      async run() {
        await catalogue.settled(PATIENCE_MS);
        return search(catalogue, queries as string[]);
      },
    }),
  };
}

async function search(catalogue: Catalogue, queries: string[]): Promise<ToolResult> {
  const load = new Set<string>();
  const lines: string[] = [];
  for (const query of queries) {
    const found = await catalogue.search(query, NAMED_PER_QUERY);
    const exact = found.filter(({ name, tool }) => [name, tool.name].includes(query.trim()));
    const best = exact.length > 1 ? [] : found.slice(0, exact.length || LOADED_PER_QUERY);
    const others = (exact.length > 0 ? exact : found).slice(best.length).map(({ name }) => name);
    for (const { name } of best) load.add(name);
    if (found.length === 0) lines.push(`Nothing matches ${JSON.stringify(query)}. Try other words.`);
    if (others.length > 0) lines.push(`Not loaded, for ${JSON.stringify(query)}: ${others.join(', ')}.`);
  }
  for (const { server, state } of catalogue.absent) lines.push(`Not searched: ${cleanName(server)} (${state}).`);
  return { ...textResult(lines.join('\n')), load: [...load] };
}
