import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { ms, percentile, repeat, timed } from '../measures.js';
import { readCatalogue, readQueries } from '../sets.js';

export default async function searchSpeed({ data }) {
  const catalogue = readCatalogue(data, 'mcp-large');
  const queries = readQueries(data, 'mcp-large');
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  // The monitor sees a block only between two of its own ticks.
  await sleep(10);
  const indexing = await timed(() => catalogue.search('list files', 5));
  await sleep(10);
  delay.disable();
  const times = await repeat(queries.length, (i) => timed(() => catalogue.search(queries[i].query, 5)));
  return [
    { figure: '2,988 tools: query p95, ms', value: percentile(times, 0.95).toFixed(2), target: '≤ 2' },
    { figure: '2,988 tools: indexing, ms', value: ms(indexing) },
    { figure: '2,988 tools: longest event-loop block while indexing, ms', value: ms(delay.max / 1e6), target: '≤ 50' },
  ];
}
