// Catalogues of made-up tools, for the tests of search, the directory and preloading.
import { Catalogue } from '../../src/tools/catalogue.ts';
import { testTool } from './host.js';

/** Tools from `{ 'server/name': description }`. A value may also be an object of the tool's fields. */
export function toolsFrom(described) {
  return Object.entries(described).map(([id, value]) => {
    const [name, server] = id.split('/').toReversed();
    return testTool(name, undefined, { server, ...(typeof value === 'string' ? { description: value } : value) });
  });
}

export function catalogueWith(tools, absent = []) {
  const catalogue = new Catalogue();
  catalogue.add({ tools: () => tools, absent: () => absent });
  return catalogue;
}

/** `each` tools on every one of so many servers, about nothing that a test searches for. */
export function filler(servers, each) {
  const tool = (i) => [`server${i % servers}/operation_number_${i}`, `Performs operation ${i} on a widget.`];
  return toolsFrom(Object.fromEntries(Array.from({ length: servers * each }, (_, i) => tool(i))));
}

export const OFFICE = toolsFrom({
  'billing/getInvoiceTotal': 'Adds up the lines of one bill.',
  'billing/listInvoices': 'Lists the invoices of a customer.',
  'billing/refundPayment': 'Returns a payment to the customer.',
  'billing/status': 'Says whether billing works.',
  'store/delete_database': 'Deletes a database and its tables.',
  'store/list_databases': 'Lists the databases.',
  'store/create_nodepool': 'Creates a pool with a node count.',
  'store/status': 'Says whether the store works.',
  'sheets/open_workbook': 'Opens a workbook.',
  'sheets/export': { description: 'Exports.', inputSchema: { properties: { format: { enum: ['parquet', 'avro'] } } } },
  'forge/merge_pull_request': 'Merges a pull request into its base branch.',
  'forge/list_branches': 'Lists the branches of a repository.',
  'forge/list_notifications': 'Lists notifications.',
  'forge/take_screenshot': 'Takes a screenshot.',
  'tianqi/chaxun': '查询城市天气预报',
  'cafe/carte': 'Affiche le menu du café.',
});
