import { byServer } from '../../../src/tools/servers.ts';
import { checkTools } from '../../../src/workbench/checks/tools.ts';
import { readCatalogue } from '../sets.js';

const CHECKS = ['invalid', 'name', 'description', 'parameters', 'example', 'size', 'alike'];

const toolsIn = (entries) => entries.map(({ tool }) => tool);

export default async function definitions({ data }) {
  const servers = [...byServer(readCatalogue(data, 'dev-servers').entries).values()];
  const findings = (await Promise.all(servers.map((entries) => checkTools(toolsIn(entries))))).flat(2);
  const large = toolsIn(readCatalogue(data, 'mcp-large').entries);
  const started = performance.now();
  await checkTools(large);
  return [
    { figure: `checks ${large.length} tools as one server's, ms`, value: Math.round(performance.now() - started) },
    ...CHECKS.map((check) => ({
      figure: `${check} findings, dev-servers`,
      value: findings.filter((finding) => finding.check === check).length,
    })),
  ];
}
