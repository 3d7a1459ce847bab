import assert from 'node:assert/strict';
import { call } from '../support/fake-api/index.js';
import { DIALECTS, useHosts } from '../support/host.js';
import { recordingTool } from '../support/probes.js';

for (const dialect of DIALECTS) {
  describe(`a runaway turn (${dialect})`, () => {
    const start = useHosts();

    for (const [what, [reply, settings, requests, reason]] of Object.entries({
      'one denied call repeats': [call('test__a'), {}, 4, /same call/],
      'it reaches maxSteps': [call('current_date'), { maxSteps: 6 }, 6, /maxSteps/],
      'it reaches maxSpend': [
        { content: [call('current_date')], usage: { output_tokens: 20_000 } },
        { maxSpend: 1 },
        3,
        /maxSpend/,
      ],
    })) {
      it(`pauses when ${what}, and Continue gives it the same allowance again`, async () => {
        const host = await start({ dialect, settings, tools: [recordingTool('a')], rules: { deny: ['test/a'] } });
        host.api.fallback = () => reply;
        await host.ask();
        assert.deepEqual([host.api.requests.length, host.items.at(-1).fix], [requests, 'continue']);
        assert.match(host.items.at(-1).text, reason);
        await host.chat.resume();
        await host.chat.idle;
        assert.equal(host.api.requests.length, 2 * requests);
        host.assertEachRequestExtendsTheLast();
      });
    }
  });
}
