import assert from 'node:assert/strict';
import { setImmediate as tick } from 'node:timers/promises';
import { textResult } from '../../src/tools/tool.ts';
import { call } from '../support/fake-api/index.js';
import { DIALECTS, testTool, useHosts } from '../support/host.js';
import { ALLOW_ALL, heldTool, lastResults, recordingTool } from '../support/probes.js';
import { until } from '../support/scratch.js';

const inputSchema = { type: 'object', properties: { count: { type: 'integer' } }, required: ['count'] };

for (const dialect of DIALECTS) {
  describe(`dispatch (${dialect})`, () => {
    const start = useHosts();

    it('runs read-only calls together, and gives their results in the order of the calls', async () => {
      const [slow, quick] = [heldTool('slow', { readOnlyHint: true }), recordingTool('quick', { readOnlyHint: true })];
      const host = await start({ dialect, tools: [slow, quick], rules: ALLOW_ALL });
      host.api.script([call('test__slow'), call('test__quick')]);
      await host.chat.send('go');
      await until(() => host.calls[1]?.state === 'ok');
      assert.equal(host.calls[0].state, 'running');
      slow.finish();
      await host.chat.idle;
      assert.deepEqual(
        lastResults(host).map(({ text }) => text),
        ['slow ran', 'quick ran'],
      );
    });

    it('runs any other call alone, after those before it', async () => {
      const events = [];
      const traced = (name, readOnlyHint) => {
        const run = async () => {
          events.push(`+${name}`);
          await tick();
          events.push(`-${name}`);
          return textResult(name);
        };
        return testTool(name, run, { readOnlyHint });
      };
      const host = await start({ dialect, tools: [traced('read', true), traced('write')], rules: ALLOW_ALL });
      host.api.script(['read', 'write', 'write', 'read'].map((name) => call(`test__${name}`)));
      await host.ask();
      assert.equal(events.join(' '), '+read -read +write -write +write -write +read -read');
    });

    it('answers each bad call with an error and advice, without asking, and runs the good one', async () => {
      const strict = recordingTool('strict', { inputSchema });
      const failing = testTool('failing', () => Promise.reject(new Error('Disk full')), { effects: [] });
      const host = await start({ dialect, tools: [strict, failing] });
      host.api.script([
        call('test__strict', { count: 'two' }),
        call('test__strict'),
        call('test__missing'),
        call('test__failing'),
        call('calculate', { operation: 'add', a: 1, b: 2 }),
      ]);
      await host.ask();
      const results = lastResults(host);
      assert.deepEqual(
        results.map((result) => result.is_error),
        [true, true, true, true, undefined],
      );
      [
        /count.*"integer".*retry/is,
        /count.*retry/is,
        /test__missing.*search.*retry/is,
        /Disk full.*retry/is,
        /^3$/,
      ].forEach((expected, i) => assert.match(results[i].text, expected));
      assert.deepEqual(strict.runs, []);
    });
  });
}

describe('a malformed call_tool', () => {
  const start = useHosts();

  for (const input of [
    {},
    { name: 7 },
    { name: 'call_tool' },
    { name: 'test__a', arguments: '{"cut":' },
    { name: 'test__a', arguments: [] },
  ]) {
    it(`gets an error for ${JSON.stringify(input)}`, async () => {
      const host = await start({ dialect: 'plain', tools: [recordingTool('a')], rules: ALLOW_ALL });
      host.api.script(call('call_tool', input));
      await host.ask();
      assert.deepEqual([lastResults(host)[0].is_error, host.tools[0].runs], [true, []]);
    });
  }
});
