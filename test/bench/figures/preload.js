import { displayName } from '../../../src/tools/tool.ts';
import { startingTools } from '../../../src/tools/preload.ts';
import { ownQueries, readCatalogue, readQueries, shares } from '../sets.js';

async function preloaded(catalogue, queries) {
  const outcomes = [];
  for (const query of queries) {
    const names = await startingTools(catalogue, query.query);
    outcomes.push({ ...query, loaded: names.map((name) => displayName(catalogue.get(name).tool)) });
  }
  return outcomes;
}

const right = ({ loaded, relevant }) => loaded.some((name) => relevant.includes(name));
const anything = ({ loaded }) => loaded.length > 0;

export default async function preload({ data }) {
  const coding = ownQueries('coding-questions');
  const rows = [
    ['the right tool for azure-mcp prompts', 'azure-mcp', readQueries(data, 'azure-mcp'), right, '≥ 60, aim 80'],
    ['anything for coding questions, azure-mcp', 'azure-mcp', coding, anything, '≤ 10, aim 5'],
    ['the right tool for everyday phrasing', 'dev-servers', ownQueries('everyday-queries'), right],
    ['anything for coding questions, dev-servers', 'dev-servers', coding, anything],
    ['anything for coding questions, mcp-large', 'mcp-large', coding, anything],
  ];
  const figures = [];
  for (const [figure, set, queries, check, target] of rows) {
    const value = shares(await preloaded(readCatalogue(data, set), queries), check);
    figures.push({ figure: `preloads ${figure}, %`, value, target });
  }
  return figures;
}
