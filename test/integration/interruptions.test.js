import assert from 'node:assert/strict';
import { call, say, think } from '../support/fake-api/index.js';
import { DIALECTS, useHosts } from '../support/host.js';
import { ALLOW_ALL, heldTool, lastResults, lastSent, recordingTool, repliesSent } from '../support/probes.js';
import { until } from '../support/scratch.js';

for (const dialect of DIALECTS) {
  describe(`a turn that is interrupted (${dialect})`, () => {
    const start = useHosts();

    async function duringSecondOfThree() {
      const tools = [recordingTool('a'), heldTool('b'), recordingTool('c')];
      const host = await start({ dialect, tools, rules: ALLOW_ALL });
      host.api.script([call('test__a'), call('test__b'), call('test__c')]);
      await host.chat.send('go');
      await until(() => tools[1].runs.length);
      return host;
    }

    async function assertGoesOn(host) {
      await host.ask('go on');
      const [done, cut, waiting] = lastResults(host);
      assert.deepEqual([done.is_error, cut.is_error, waiting.is_error], [undefined, true, true]);
      assert.equal(done.text, 'a ran');
      assert.match(cut.text, /outcome is unknown/);
      assert.match(waiting.text, /never ran/);
      assert.deepEqual(
        host.tools.map(({ runs }) => runs.length),
        [1, 1, 0],
      );
      assert.equal(host.api.last.messages.at(-1).content.at(-1).text, 'go on');
      host.assertEachRequestExtendsTheLast();
    }

    it('gives each call one result after Stop, even if the tool answers later', async () => {
      const host = await duringSecondOfThree();
      await host.chat.stop();
      host.tools[1].finish();
      await assertGoesOn(host);
    });

    it('gives each call one result after a crash, and runs none again', async () => {
      await assertGoesOn(await start({ after: await duringSecondOfThree() }));
    });

    for (const [how, interrupt] of Object.entries({
      Stop: (host) => host.chat.stop().then(() => host),
      'a reload': (host) => start({ after: host }),
    })) {
      it(`never runs a call whose approval was pending at ${how}`, async () => {
        const tool = recordingTool('a');
        const before = await start({ dialect, tools: [tool] });
        before.api.script(call('test__a'));
        await before.chat.send('go');
        const { id } = await before.question();
        const host = await interrupt(before);
        assert.deepEqual(host.chat.live.activity.questions, []);
        host.chat.live.answer(id, { accepted: true });
        await host.ask('go on');
        assert.match(lastResults(host)[0].text, /never ran/);
        assert.deepEqual(tool.runs, []);
      });
    }

    for (const [when, [content, after, kept]] of Object.entries({
      'before the first token': [[say('Unseen')], 0, []],
      'before a signature arrives': [[think('Half a thought'), say('Unseen')], 1, []],
      'after blank text': [[say(' \n'), say('Unseen')], 1, []],
      'in the middle of a call': [[say('Seen'), call('test__a', { text: 'x'.repeat(99) })], 3, ['Seen']],
    })) {
      it(`keeps only readable text from a reply stopped ${when}`, async () => {
        const host = await start({ dialect });
        host.api.script({ content, thinking: false, fault: 'stall', after });
        await host.chat.send('go');
        await until(() => (after ? host.chat.live.streaming.length : host.api.requests.length));
        await host.chat.stop();
        await host.ask('go on');
        assert.deepEqual(
          repliesSent(host)
            .flat()
            .map(({ text }) => text),
          kept,
        );
        assert.equal(host.items.at(-1).text, 'Done.');
      });
    }

    it('sends words typed during a turn with the next request, after the results', async () => {
      const host = await duringSecondOfThree();
      await host.chat.send('and be quick');
      host.tools[1].finish();
      await host.chat.idle;
      assert.equal(host.api.requests.length, 2);
      assert.match(lastSent(host), /c ran.*and be quick/);
    });
  });
}
