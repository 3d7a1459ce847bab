import assert from 'node:assert/strict';
import fc from 'fast-check';
import { call, overloaded, say, search, think } from '../support/fake-api/index.js';
import { DIALECTS, testTool, useHosts } from '../support/host.js';
import { ALLOW_ALL } from '../support/probes.js';

const REPLIES = {
  answer: 'Yes.',
  search: search('test__a'),
  calls: [say('First'), think('Then'), call('test__a'), call('current_date'), call('test__missing')],
  empty: { content: [] },
  cutCall: { content: [call('test__a', {}, { json: '{"a":' })], stop: 'max_tokens' },
  cutText: { content: [say('Half'), think('Hmm')], stop: 'max_tokens' },
  refusal: { content: [call('test__a')], stop: 'refusal' },
  unknownStop: { content: [call('test__a')], stop: 'new_reason' },
  overloaded,
  dropped: { content: [say('Partial '.repeat(9))], fault: 'drop', after: 4 },
};

const toggle = (name, one, other) => (host) => (host.settings[name] = host.settings[name] === one ? other : one);
const ACTIONS = {
  ask: (host) => host.ask(),
  resume: (host) => host.chat.resume(),
  compact: (host) => host.chat.conversation.history.messages.length > 0 && host.chat.compact(),
  stopAtFirstUpdate: async (host) => {
    await host.chat.send('go');
    host.chat.live.once('update', () => void host.chat.stop());
  },
  newDay: (host) => (host.surroundings = { date: `${host.surroundings.date} and a day` }),
  toggleTool: (host) => (host.tools = host.tools.length > 0 ? [] : [testTool('a')]),
  toggleModel: toggle('model', 'claude-haiku-4-5', 'claude-opus-5-6'),
  toggleSearch: toggle('toolSearch', 'off', 'local'),
  toggleHostedSearch: toggle('toolSearch', 'anthropic-bm25', 'local'),
  toggleSteps: toggle('maxSteps', 1, 50),
};

const names = (table, ...more) =>
  fc.array(fc.constantFrom(...Object.keys(table), ...more), { minLength: 6, maxLength: 12 });

for (const dialect of DIALECTS) {
  describe(`a chat of random events (${dialect})`, () => {
    const start = useHosts();

    it('never sends a request that the API refuses, and can always go on', async () => {
      const survives = async (replies, actions) => {
        let host = await start({ dialect, tools: [testTool('a')], rules: ALLOW_ALL });
        host.api.script(...replies.map((name) => REPLIES[name]));
        await host.ask();
        for (const action of actions) {
          if (action === 'reload') host = await start({ after: host });
          else await ACTIONS[action](host);
          await host.chat.idle;
        }
        assert.deepEqual(host.api.refusals, []);
        host.api.reset();
        await host.ask();
        assert.equal(host.items.at(-1).text, 'Done.');
      };
      await fc.assert(fc.asyncProperty(names(REPLIES), names(ACTIONS, 'ask', 'reload'), survives), {
        seed: 1,
        numRuns: 20,
      });
    });
  });
}
