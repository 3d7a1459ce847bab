import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { call } from '../support/fake-api/index.js';
import { testTool, useHosts } from '../support/host.js';
import { heldTool, lastSent, recordingTool } from '../support/probes.js';
import { until } from '../support/scratch.js';

const { signal } = new AbortController();
const from = (origin, name = 'test__a') => ({ name, input: { n: 1 }, origin });

describe('a call that is not Claude’s', () => {
  const start = useHosts();

  it('asks when it comes from a view, and Claude hears nothing of it', async () => {
    const tool = recordingTool('a');
    const host = await start({ tools: [tool] });
    await host.ask();
    const pending = host.chat.call(from('app'), signal);
    await host.question();
    assert.deepEqual(tool.runs, []);
    assert.deepEqual(host.chat.live.activity.outsideCalls, [host.calls[0].id]);
    await host.answer();
    assert.equal((await pending).item.state, 'ok');
    assert.deepEqual(tool.runs, [{ n: 1 }]);
    await host.ask();
    assert.doesNotMatch(lastSent(host), /a ran/);
    host.assertEachRequestExtendsTheLast();
  });

  it('can run while a turn waits for another call', async () => {
    const held = heldTool('held');
    const host = await start({ tools: [held, recordingTool('a')], rules: { allow: ['test/*'] } });
    host.api.script(call('test__held'));
    await host.chat.send('go');
    await until(() => held.runs.length);
    assert.equal((await host.chat.call(from('app'), signal)).item.state, 'ok');
    held.finish();
    await host.chat.idle;
    assert.equal(host.items.at(-1).text, 'Done.');
  });

  it('takes the click on Run as its approval, in a chat that leaves no trace', async () => {
    const host = await start({ tools: [recordingTool('a')], rules: { ask: ['test/a'] } });
    const { chat, discard } = host.chats.scratch();
    const { item } = await chat.call(from('inspector'), signal);
    assert.deepEqual([item.reason, item.result], ['You clicked Run', [{ type: 'text', text: 'a ran' }]]);
    assert.deepEqual(await host.chats.list(), []);
    await discard();
    assert.equal(existsSync(chat.scope.folder), false);
    assert.deepEqual(host.api.requests, []);
  });

  it('is still refused by a deny rule', async () => {
    const tool = recordingTool('a');
    const host = await start({ tools: [tool], rules: { deny: ['test/a'] } });
    assert.equal((await host.chat.call(from('inspector'), signal)).item.state, 'denied');
    assert.deepEqual(tool.runs, []);
  });

  it('does not pass the click on to the calls that its tool makes', async () => {
    const inner = recordingTool('a');
    const host = await start({ tools: [inner, testTool('outer', (input, context) => context.call('test__a', input))] });
    const pending = host.chat.call(from('inspector', 'test__outer'), signal);
    assert.equal((await host.answer({ accepted: false })).tool, 'a');
    await pending;
    assert.deepEqual(inner.runs, []);
  });
});
