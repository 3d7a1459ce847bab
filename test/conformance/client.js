// The client that the conformance suite starts: Patchbay's own registry, with a user who agrees to everything.
import { Consent } from '../../src/permissions/consent.ts';
import { Redactor } from '../../src/text/redactor.ts';
import { makeRegistry } from '../support/registry.js';
import { scratchFolder } from '../support/scratch.js';

const MOST_SIGN_INS = 2;
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}');
const folder = scratchFolder();
const registry = makeRegistry({
  consent: new Consent(folder),
  env: {},
  storage: folder,
  workspace: folder,
  redactor: new Redactor(),
  clientMetadataUrl: 'https://conformance-test.local/client-metadata.json',
});
const { signal } = new AbortController();
const chat = { id: 'chat', ask: async () => ({ accepted: true, values: {} }) };
const oauth = context.client_id && { clientId: context.client_id, clientSecret: context.client_secret };

registry.update([{ name: 'suite', scope: 'user', folder, value: { url: process.argv.at(-1), oauth } }]);
const [server] = registry.servers;
try {
  await server.start();
  for (let i = 0; i < MOST_SIGN_INS && server.state.name === 'needs sign-in'; i++) await server.signIn();
  const calls = context.toolCalls ?? server.tools.map((tool) => ({ name: tool.name, arguments: example(tool) }));
  for (const { name, arguments: input } of calls) {
    const call = server.tools.find((tool) => tool.name === name).prepare(input, chat);
    await call.run({ signal, progress() {} }).catch(console.error);
  }
  for (const { uri } of server.resources) await server.readResource(uri);
  for (const { name } of server.prompts) await server.getPrompt(name);
} catch (error) {
  console.error(error);
}
console.error(server.log.text);
await registry.dispose();

function example({ name: tool, inputSchema: { properties = {}, required = [] } }) {
  if (tool === 'json_schema_echo') return { schema: server.tools[0].inputSchema };
  return Object.fromEntries(required.map((name) => [name, properties[name]?.type === 'string' ? 'text' : 2]));
}
