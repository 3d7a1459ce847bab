// The data sets, and scores over their splits.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { coreTools } from '../../src/tools/builtin/index.ts';
import { Catalogue } from '../../src/tools/catalogue.ts';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

export const readTools = (data, set) => readJson(join(data, set, 'tools.json'));

export function readQueries(data, set, kind) {
  return readJson(join(data, set, 'queries.json')).filter((query) => !kind || query.kind === kind);
}

/** A model-labelled set that is kept beside this file. */
export const ownQueries = (name) => readJson(new URL(`${name}.json`, import.meta.url));

export const asTools = (listed) =>
  listed.map((tool) => ({
    ...tool,
    description: tool.description ?? '',
    provider: { scope: 'user', id: tool.server },
  }));

/** The product's catalogue, with the core built-ins and whatever `tools` returns. */
export function catalogueOf(tools) {
  const catalogue = new Catalogue();
  catalogue.add(coreTools(catalogue));
  catalogue.add({ tools });
  return catalogue;
}

export function readCatalogue(data, set) {
  const tools = asTools(readTools(data, set));
  return catalogueOf(() => tools);
}

export const percent = (flags) => ((100 * flags.filter(Boolean).length) / flags.length).toFixed(1);

/** "whole (test)": the share of queries that pass each of `checks`. */
export function shares(queries, ...checks) {
  const over = (part) => checks.map((check) => percent(part.map(check))).join(' / ');
  const test = queries.filter(({ split }) => split === 'test');
  return `${over(queries)} of ${queries.length} (test: ${over(test)} of ${test.length})`;
}
