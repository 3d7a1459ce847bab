import assert from 'node:assert/strict';
import { textResult } from '../../src/tools/tool.ts';
import { call, resultsIn, search } from '../support/fake-api/index.js';
import { DIALECTS, testTool, useHosts } from '../support/host.js';

const rules = { allow: ['test/*'] };
const bulky = (characters) =>
  testTool('bulky', async () => textResult('word '.repeat(characters / 5)), { resultLimit: 1e6 });
const asksForSummary = (body) => JSON.stringify(body.messages.at(-1)).includes('Write a summary');

for (const dialect of DIALECTS) {
  describe(`compaction (${dialect})`, () => {
    const start = useHosts();

    it('comes between whole rounds, from the cache, and carries tools and skills over', async () => {
      const skill = testTool('skill', async () => ({ ...textResult('Always rhyme.'), keepAs: 'skill:verse' }));
      const host = await start({ dialect, rules, tools: [bulky(20_000), skill], settings: { compactAt: 10_000 } });
      host.api.script(
        [search('test__bulky'), call('test__skill')],
        [call('test__bulky'), call('test__bulky')],
        'THE SUMMARY',
        'Carried on.',
      );
      await host.ask('A question long enough to be cached. '.repeat(60));

      const [, , summarising, next] = host.api.requests;
      assert.ok(asksForSummary(summarising.body));
      assert.equal(resultsIn(summarising.body).length, 2);
      assert.ok(summarising.usage.cache_read_input_tokens > 0);
      assert.equal(next.body.messages.length, 1);
      assert.match(JSON.stringify(next.body.messages), /THE SUMMARY.*Always rhyme/);
      assert.doesNotMatch(JSON.stringify(next.body.messages), /word word/);
      assert.ok(next.body.tools.some(({ name, defer_loading }) => name === 'test__bulky' && !defer_loading));

      const reloaded = await start({ after: host });
      assert.equal(reloaded.calls.length, 4);
      await reloaded.ask('more');
      assert.equal(reloaded.items.at(-1).text, 'Done.');
    });

    it('goes on when Claude gives no summary, and does not ask again at every step', async () => {
      const host = await start({ dialect, rules, tools: [bulky(50_000)], settings: { compactAt: 10_000 } });
      host.api.script(call('test__bulky'));
      host.api.fallback = (body) => (asksForSummary(body) ? { content: [], stop: 'refusal' } : 'Carried on.');
      await host.ask();
      assert.match(host.items.findLast(({ kind }) => kind === 'notice').text, /could not be compacted/);
      assert.equal(host.items.at(-1).text, 'Carried on.');
      const sent = host.api.requests.length;
      await host.ask('more');
      assert.equal(host.api.requests.length, sent + 1);
    });

    it("asks with the chat's effort, which the cache depends on", async () => {
      const host = await start({ dialect, settings: { effort: 'high' } });
      await host.ask();
      await host.chat.compact();
      await host.chat.idle;
      assert.ok(asksForSummary(host.api.last));
      assert.deepEqual(host.api.last.output_config, { effort: 'high' });
    });

    it("follows a gateway's own wording for a prompt that is too long", async () => {
      const host = await start({ dialect });
      await host.ask();
      const message = 'the request exceeds the available context size';
      host.api.script({ http: { status: 400, type: 'invalid_request_error', message } }, 'THE SUMMARY', 'Carried on.');
      await host.ask('more');
      assert.match(JSON.stringify(host.api.last.messages), /THE SUMMARY/);
      assert.equal(host.items.at(-1).text, 'Carried on.');
    });

    it('summarises a reduced copy when a result overfills the window', async () => {
      const host = await start({ dialect, rules, tools: [bulky(700_000)], settings: { model: 'local-model' } });
      host.api.script(call('test__bulky'), 'THE SUMMARY', 'Carried on.');
      await host.ask();
      assert.match(host.api.requests[1].body.messages[0].content[0].text, /\[…\]/);
      assert.equal(host.items.at(-1).text, 'Carried on.');
    });

    it('runs on request, and counts in the cost', async () => {
      const host = await start({ dialect });
      await host.ask('first question');
      const before = host.chat.meter.dollars;
      host.api.script('THE SUMMARY');
      await host.chat.compact();
      await host.chat.idle;
      assert.ok(host.chat.meter.dollars > before);
      await host.ask('second question');
      assert.match(JSON.stringify(host.api.last.messages), /THE SUMMARY.*second question/);
      assert.doesNotMatch(JSON.stringify(host.api.last.messages), /first question/);
    });

    it('changes nothing when it fails', async () => {
      const host = await start({ dialect });
      await host.ask('first question');
      const refusal = { content: [], stop: 'refusal' };
      host.api.script(refusal, refusal, refusal);
      await host.chat.compact();
      await host.chat.idle;
      assert.match(host.items.at(-1).text, /could not be compacted/);
      host.api.requests.splice(1);
      await host.ask('second question');
      host.assertEachRequestExtendsTheLast();
    });
  });
}
