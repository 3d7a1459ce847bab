import assert from 'node:assert/strict';
import { inEditor } from '../editor.js';
import { contextTokens, number } from '../measures.js';
import { devServers, largeServers } from '../servers.js';

async function hello(editor, dialect, servers) {
  await editor.setSettings({ 'patchbay.apiDialect': dialect });
  await editor.command('newChat');
  editor.api.profile = dialect;
  editor.api.reset();
  await editor.command('ask', 'hello');
  const [{ body }] = editor.api.requests;
  for (const name of Object.keys(servers)) assert.ok(body.system[0].text.includes(`${name} (`), `${name} is named`);
  return number(contextTokens(body));
}

export default function firstRequest({ data }) {
  return inEditor({}, async (editor) => {
    const catalogues = { 'no server': {}, '232 tools': devServers(data), '2,988 tools': largeServers(data) };
    const figures = [];
    for (const [name, servers] of Object.entries(catalogues)) {
      await editor.setServers(servers);
      figures.push({
        figure: `first request for "hello", ${name}: \`claude\` / \`plain\`, tokens`,
        value: `${await hello(editor, 'claude', servers)} / ${await hello(editor, 'plain', servers)}`,
        target: '≤ 3,000, aim 2,500',
      });
    }
    return figures;
  });
}
