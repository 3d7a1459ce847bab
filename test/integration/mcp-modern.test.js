import assert from 'node:assert/strict';
import { basename } from 'node:path';
import { answerTool, serverOf, stopTool, textIn, useTool, withDemo } from '../support/demo.js';
import { call } from '../support/fake-api/index.js';
import { useHosts } from '../support/host.js';
import { lastResults } from '../support/probes.js';
import { until } from '../support/scratch.js';
import { fixtureServer, useListening } from '../support/servers.js';

const PAGE = 'http://127.0.0.1/pay';
const NAMED = { accepted: true, values: { name: 'Al' } };

for (const transport of ['stdio', 'http']) {
  describe(`a server that speaks only 2026-07-28, over ${transport}`, () => {
    const start = useHosts();
    const entry = transport === 'http' ? useListening(fixtureServer('modern', 'http')) : fixtureServer('modern');

    it('offers tools, resources, prompts, instructions and its log, with no setting', async () => {
      const host = await withDemo(start, entry);
      const server = serverOf(host);
      assert.equal((await useTool(host, 'sum', { a: 40, b: 2 })).text, '42');
      assert.equal(server.tools[0].serverInstructions, 'Be modern.');
      assert.equal(textIn(await server.readResource(server.resources[0].uri)), 'Be kind.');
      assert.equal(textIn((await server.getPrompt('greet', { name: 'Al' }))[0].content), 'Greet Al.');
      await useTool(host, 'log');
      await until(() => server.log.text.includes('[info] modern words'));
    });

    it('gets a form, a page, a sample and the roots for one call', async () => {
      const host = await withDemo(start, entry);
      host.api.script(call('demo__interview', { url: PAGE }), 'Less is more.');
      const turn = host.ask();
      for (let i = 0; i < 3; i++) await host.answer(NAMED);
      await turn;
      const { form, page, sample, roots } = JSON.parse(lastResults(host)[0].text);
      assert.deepEqual(
        [form.content.name, page.action, sample.content.text, roots.roots[0].name, host.browser.pages],
        ['Al', 'accept', 'Less is more.', basename(host.workspace), [PAGE]],
      );
    });

    it('has a task followed through its question, or to its failure', async () => {
      const host = await withDemo(start, entry);
      assert.equal((await answerTool(host, 'task', {}, NAMED)).text, '"Hello, Al"');
      assert.match((await useTool(host, 'failing-task')).text, /The disk is full/);
    });

    it('hears of Stop, in a call and in a task', async () => {
      const host = await withDemo(start, entry);
      for (const [earlier, name] of ['hang', 'endless-task'].entries()) {
        await stopTool(host, name);
        await until(async () => (await useTool(host, 'cancellations')).text === String(earlier + 1));
      }
    });

    it('has its new tools noticed', async () => {
      const host = await withDemo(start, entry);
      await useTool(host, 'add', { name: 'fresh' });
      await until(() => host.catalogue.get('demo__fresh'));
    });
  });
}
