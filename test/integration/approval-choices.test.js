import assert from 'node:assert/strict';
import { call } from '../support/fake-api/index.js';
import { DIALECTS, useHosts } from '../support/host.js';
import { lastResults, recordingTool } from '../support/probes.js';
import { until } from '../support/scratch.js';

for (const dialect of DIALECTS) {
  describe(`approval choices (${dialect})`, () => {
    const start = useHosts();
    const startWithTool = (options) => start({ dialect, tools: [recordingTool('a', options)] });

    /** Has Claude call the tool, and returns the question that this raises, if any. */
    async function attempt(host, input = {}) {
      const { live } = host.chat;
      host.api.script(call('test__a', input));
      await host.chat.send('go');
      await until(() => live.activity.questions.length > 0 || !live.activity.running);
      return live.activity.questions[0];
    }

    /** Whether a call now asks. If it does, it is denied. */
    async function asks(host) {
      const question = await attempt(host);
      if (question) await host.answer({ accepted: false });
      await host.chat.idle;
      return Boolean(question);
    }

    for (const [label, expected] of Object.entries({
      'Allow once': { again: true, afterReload: true, inNewChat: true },
      'Allow in this chat': { again: false, afterReload: false, inNewChat: true },
      'Always allow': { again: false, afterReload: false, inNewChat: false },
    })) {
      it(`"${label}" runs exactly what was shown, and holds as long as it says`, async () => {
        const host = await startWithTool();
        const input = { text: 'line\n'.repeat(2_000) };
        const question = await attempt(host, input);
        assert.deepEqual(
          [question.server, question.tool, question.input, host.tools[0].runs],
          ['test', 'a', input, []],
        );
        const offer = question.offers.findIndex((each) => each.label === label);
        await host.answer({ accepted: true, ...(offer >= 0 && { offer }) });
        await host.chat.idle;
        assert.deepEqual(host.tools[0].runs, [input]);

        const again = await asks(host);
        const reloaded = await start({ after: host });
        const afterReload = await asks(reloaded);
        reloaded.chats.startNew();
        assert.deepEqual({ again, afterReload, inNewChat: await asks(reloaded) }, expected);
      });
    }

    it('"Deny" runs nothing, gives Claude the reason, and the chat goes on', async () => {
      const host = await startWithTool();
      await attempt(host);
      await host.answer({ accepted: false, reason: 'Use staging' });
      await host.chat.idle;
      assert.match(lastResults(host)[0].text, /Use staging/);
      assert.deepEqual([lastResults(host)[0].is_error, host.calls[0].state, host.tools[0].runs], [true, 'denied', []]);
      assert.equal(host.items.at(-1).text, 'Done.');
    });

    it('counts an answer once, and for its own call only', async () => {
      const host = await startWithTool();
      host.api.script([call('test__a', { n: 1 }), call('test__a', { n: 2 })]);
      await host.chat.send('go');
      const first = await host.answer();
      host.chat.live.answer(first.id, { accepted: true, offer: 0 });
      const second = await host.question();
      host.chat.live.answer(first.id, { accepted: true });
      await host.chat.send('yes');
      await host.answer({ accepted: false });
      host.chat.live.answer(second.id, { accepted: true });
      await host.chat.idle;
      assert.deepEqual(host.tools[0].runs, [{ n: 1 }]);
    });

    it('lets a deny rule written while the card waits win', async () => {
      const host = await startWithTool();
      await attempt(host);
      host.rules = { ...host.rules, deny: ['test/a'] };
      await host.answer();
      await host.chat.idle;
      assert.deepEqual(host.tools[0].runs, []);
    });

    it("asks in spite of a server's claim that a tool only reads", async () => {
      assert.equal(await asks(await startWithTool({ readOnlyHint: true })), true);
    });
  });
}
