// The recorded catalogues, served by real MCP servers that echo every call.
import { listedServer } from '../support/listed-server.js';
import { readTools } from './sets.js';

const serve = (tools) => listedServer(tools.map(({ server: _, outputSchema: __, ...tool }) => tool));

/** The 232 tools, each in its own server of nine. */
export function devServers(data) {
  const tools = readTools(data, 'dev-servers');
  const names = new Set(tools.map(({ server }) => server));
  return Object.fromEntries([...names].map((name) => [name, serve(tools.filter(({ server }) => server === name))]));
}

const SERVERS_PER_COPY = 5;

/** The 2,988 tools in five servers, `copies` times over. A name that comes twice gets a number, so that none is lost. */
export function largeServers(data, copies = 1) {
  const seen = new Set();
  const tools = readTools(data, 'mcp-large').map((tool, i) => {
    const name = seen.has(tool.name) ? `${tool.name}_${i}` : tool.name;
    seen.add(name);
    return { ...tool, name };
  });
  const share = (n) => tools.filter((_, i) => i % SERVERS_PER_COPY === n % SERVERS_PER_COPY);
  return Object.fromEntries(
    Array.from({ length: copies * SERVERS_PER_COPY }, (_, n) => [`large${n}`, serve(share(n))]),
  );
}
