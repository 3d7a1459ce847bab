import { displayName } from '../../../src/tools/tool.ts';
import { ownQueries, percent, readCatalogue, readQueries, readTools, shares } from '../sets.js';

async function hits(catalogue, queries) {
  const ranked = [];
  for (const query of queries) {
    const found = await catalogue.search(query.query, 5);
    ranked.push({ ...query, rank: found.findIndex(({ tool }) => query.relevant.includes(displayName(tool))) });
  }
  return shares(
    ranked,
    ({ rank }) => rank === 0,
    ({ rank }) => rank >= 0,
  );
}

async function exactNames(catalogue, tools) {
  const first = [];
  for (const { name } of tools) first.push((await catalogue.search(name, 1))[0]?.tool.name === name);
  return `${percent(first)} of ${tools.length}`;
}

export default async function search({ data }) {
  const large = readCatalogue(data, 'mcp-large');
  const on = (set, queries = readQueries(data, set)) => hits(readCatalogue(data, set), queries);
  const rows = [
    ['azure-mcp', await on('azure-mcp'), '82 / 96, aim 92 / 99'],
    ['metatool', await on('metatool'), 'hit@5 70, aim 80'],
    ['mcp-large, agent', await hits(large, readQueries(data, 'mcp-large', 'agent')), 'hit@5 57, aim 65'],
    ['mcp-large, prompt', await hits(large, readQueries(data, 'mcp-large', 'prompt')), 'hit@1 77, aim 85'],
    ['everyday phrasing', await on('dev-servers', ownQueries('everyday-queries')), 'hit@5 70, aim 90'],
  ];
  return [
    ...rows.map(([set, value, target]) => ({ figure: `${set}: hit@1 / hit@5, %`, value, target })),
    {
      figure: 'exact name comes first, %',
      value: await exactNames(large, readTools(data, 'mcp-large')),
      target: '100',
    },
  ];
}
