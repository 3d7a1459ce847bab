import assert from 'node:assert/strict';
import { call, say, think } from '../support/fake-api/index.js';
import { DIALECTS, useHosts } from '../support/host.js';
import { ALLOW_ALL, lastResults, lastSent, recordingTool, repliesSent } from '../support/probes.js';
import { until } from '../support/scratch.js';

const write = (options) => call('test__write', { path: 'a', text: 'whole' }, options);
const CUT = '{"path":"a","text":"cut of';

for (const dialect of DIALECTS) {
  describe(`stop reasons (${dialect})`, () => {
    const start = useHosts();

    /** A host after a turn with these replies, in which nothing may have run. */
    async function after(...replies) {
      const tool = recordingTool('write');
      const host = await start({ dialect, tools: [tool], rules: ALLOW_ALL });
      host.api.script(...replies);
      await host.ask();
      assert.deepEqual(tool.runs, []);
      return host;
    }

    async function assertResumes(host) {
      await host.chat.resume();
      await host.chat.idle;
      assert.equal(host.items.at(-1).text, 'Done.');
    }

    for (const stop of ['end_turn', 'stop_sequence']) {
      it(`ends the turn at ${stop}`, async () => {
        const host = await after({ content: [say('Yes.')], stop });
        assert.deepEqual([host.api.requests.length, host.items.at(-1).text], [1, 'Yes.']);
      });
    }

    for (const [what, reply] of Object.entries({
      'an empty reply': { content: [], thinking: false },
      'a blank reply': { content: [say('\n\n')] },
      'max_tokens in thinking': { content: [think('Hmm')], stop: 'max_tokens' },
    })) {
      it(`stores nothing of ${what}, and offers to continue`, async () => {
        const host = await after(reply);
        assert.equal(host.items.at(-1).fix, 'continue');
        await assertResumes(host);
        assert.deepEqual(repliesSent(host), []);
      });
    }

    it('keeps text cut by max_tokens, and continues without prefill', async () => {
      const host = await after({ content: [say('The first half')], stop: 'max_tokens' });
      assert.equal(host.items.at(-1).fix, 'continue');
      await assertResumes(host);
      assert.match(lastSent(host), /The first half/);
    });

    for (const [what, reply] of Object.entries({
      'by max_tokens': { content: [write({ json: CUT })], stop: 'max_tokens' },
      'and marked incomplete': { content: [write({ json: CUT, incomplete: true })], stop: 'max_tokens' },
      'though the reply claims to be whole': { content: [write({ json: CUT })], stop: 'tool_use' },
      'after a whole one': { content: [write(), write({ json: CUT })], stop: 'max_tokens' },
    })) {
      it(`never runs a call cut ${what}, and tells Claude`, async () => {
        const host = await after(reply);
        assert.match(lastSent(host), /cut off/);
        assert.ok(lastResults(host).every((result) => result.is_error));
        assert.equal(host.items.at(-1).text, 'Done.');
      });
    }

    for (const [stop, shown] of Object.entries({ refusal: /cyber: Not this/, schema_enforcement_failed: /schema/ })) {
      it(`discards a reply that ends in ${stop}, and says why`, async () => {
        const stopDetails = stop === 'refusal' ? { type: stop, category: 'cyber', explanation: 'Not this' } : null;
        const host = await after({ content: [say('Partial'), write()], stop, stopDetails });
        assert.deepEqual(
          host.items.map(({ kind }) => kind),
          ['user', 'notice'],
        );
        assert.match(host.items.at(-1).text, shown);
        await assertResumes(host);
        assert.deepEqual(repliesSent(host), []);
      });
    }

    it('makes room when the context window cuts a reply', async () => {
      const host = await after({ content: [write()], stop: 'model_context_window_exceeded' }, 'A summary.');
      await assertResumes(host);
      assert.match(lastSent(host), /A summary\./);
      assert.deepEqual(repliesSent(host), []);
    });

    for (const stop of ['server_timeout', 'reason_from_the_future']) {
      it(`stops at ${stop} and names it`, async () => {
        const host = await after({ content: [write()], stop });
        assert.equal(host.api.requests.length, 1);
        assert.match(host.items.at(-1).text, new RegExp(stop));
        await assertResumes(host);
        assert.match(lastResults(host)[0].text, /never ran/);
      });
    }
  });
}

describe("calls on Anthropic's side", () => {
  const start = useHosts();
  const settings = { toolSearch: 'anthropic-bm25' };
  const searching = (id = 'srvtoolu_1') => ({
    type: 'server_tool_use',
    id,
    name: 'tool_search_tool_bm25',
    input: { query: 'a' },
  });
  const found = (id = 'srvtoolu_1') => ({
    type: 'tool_search_tool_result',
    tool_use_id: id,
    content: {
      type: 'tool_search_tool_search_result',
      tool_references: [{ type: 'tool_reference', tool_name: 'test__a' }],
    },
  });
  const startWithTool = (more) =>
    start({ settings: { ...settings, ...more }, tools: [recordingTool('a')], rules: ALLOW_ALL });

  it("sends a search and its result back, and answers only Claude's own call", async () => {
    const host = await startWithTool();
    host.api.script([searching(), found(), call('test__a')]);
    await host.ask();
    assert.deepEqual(repliesSent(host)[0].slice(1, 3), [searching(), found()]);
    assert.deepEqual(
      lastResults(host).map(({ text }) => text),
      ['a ran'],
    );
  });

  it('resumes a paused turn with the reply last', async () => {
    const host = await startWithTool();
    host.api.script(
      { content: [searching()], stop: 'pause_turn' },
      { content: [found(), say('Found.')], thinking: false },
    );
    await host.ask();
    assert.equal(host.api.last.messages.at(-1).role, 'assistant');
    assert.equal(host.items.at(-1).text, 'Found.');
    await host.ask();
    host.assertEachRequestExtendsTheLast();
  });

  it('counts pauses as steps, and takes new words while a call is still open', async () => {
    const host = await startWithTool({ maxSteps: 2 });
    host.api.script(
      { content: [searching()], stop: 'pause_turn' },
      { content: [found(), searching('srvtoolu_2')], stop: 'pause_turn' },
    );
    await host.ask();
    assert.deepEqual([host.api.requests.length, host.items.at(-1).fix], [2, 'continue']);
    await host.ask('never mind');
    assert.match(lastSent(host), /never mind/);
  });

  it('continues without prefill after Stop in a resumed reply', async () => {
    const host = await startWithTool();
    host.api.script(
      { content: [searching()], stop: 'pause_turn' },
      { content: [found(), say('Seen '.repeat(20))], thinking: false, fault: 'stall' },
    );
    await host.chat.send('go');
    await until(() => host.chat.live.streaming.some(({ kind }) => kind === 'text'));
    await host.chat.stop();
    await host.chat.resume();
    await host.chat.idle;
    assert.equal(host.api.last.messages.at(-1).role, 'user');
    assert.match(lastSent(host), /Seen/);
  });

  it('holds back notes while a call is open', async () => {
    const host = await startWithTool();
    host.api.script(() => {
      host.surroundings = { date: 'It is Tuesday.' };
      return [searching(), call('test__a')];
    }, [found(), say('Found.')]);
    await host.ask();
    assert.doesNotMatch(lastSent(host), /Tuesday/);
    await host.ask();
    assert.match(lastSent(host), /Tuesday/);
  });
});
