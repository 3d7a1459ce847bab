import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { checkTools } from '../../src/workbench/checks/tools.ts';
import { createProject } from '../../src/workbench/starts.ts';
import { call } from './fake-api/index.js';
import { scratchFolder } from './scratch.js';

/** The folder of a new server project called `words`. */
export const newProject = (language, parent = scratchFolder()) =>
  createProject(fileURLToPath(new URL(`../../templates/${language}`, import.meta.url)), parent, 'words');

/** Both projects offer the same tool, resource and prompt. */
export async function assertProjectWorks(host) {
  await host.registry.refresh();
  const [server] = host.registry.servers;
  assert.equal(server.state.name, 'idle', server.log.text);
  assert.deepEqual(await checkTools(server.tools), [[]]);

  host.rules.allow.push('words/*');
  host.api.script(call('words__count_words', { text: ' one two\nthree ' }));
  await host.ask();
  assert.match(host.calls[0].result[0].text, /3 words/);
  assert.match((await server.readResource('docs://style-guide'))[0].text, /short sentences/);
  const [message] = await server.getPrompt('shorten', { text: 'a long text' });
  assert.match(message.content[0].text, /half as many words:\n\na long text$/);
}
