import assert from 'node:assert/strict';
import { call, say, search, think } from '../support/fake-api/index.js';
import { DIALECTS, testTool, useHosts } from '../support/host.js';
import { listedServer } from '../support/listed-server.js';
import { ALLOW_ALL, lastResults, lastSent, repliesSent } from '../support/probes.js';

const promptOf = ({ usage }) => usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens;

for (const dialect of DIALECTS) {
  describe(`what was sent once is sent unchanged (${dialect})`, () => {
    const start = useHosts();

    async function withLoadedTool(options) {
      const host = await start({ dialect, tools: [testTool('a')], rules: ALLOW_ALL, ...options });
      host.api.script(search('test__a'), call('test__a'));
      // Long enough for the API to cache.
      await host.ask('word '.repeat(500));
      return host;
    }

    function assertNothingIsBilledTwice(host) {
      host.assertEachRequestExtendsTheLast();
      const { requests } = host.api;
      assert.deepEqual(
        requests.slice(1).map(({ usage }) => usage.cache_read_input_tokens),
        requests.slice(0, -1).map(promptOf),
      );
    }

    it('replays every kind of thinking block in order after a reload', async () => {
      const before = await start({ dialect });
      const redacted = { type: 'redacted_thinking', data: '' };
      before.api.script([think('First'), say('Text'), think(''), redacted, call('current_date')]);
      await before.ask();
      const [reply] = repliesSent(before);
      const host = await start({ after: before });
      await host.ask();
      assert.deepEqual(
        reply.map(({ type }) => type),
        ['thinking', 'text', 'thinking', 'redacted_thinking', 'tool_use'],
      );
      assert.deepEqual(repliesSent(host)[0], reply);
    });

    it('sends back a field that it does not know', async () => {
      const host = await start({ dialect });
      host.api.script({ ...call('current_date'), caller: { type: 'direct', from_the_future: 1 } });
      await host.ask();
      assert.equal(repliesSent(host)[0].at(-1).caller.from_the_future, 1);
    });

    for (const [what, [change, told]] of Object.entries({
      'a new date': [(host) => (host.surroundings = { date: 'It is Tuesday.' }), /It is Tuesday/],
      'a late server': [
        (host) => (host.tools = [...host.tools, testTool('b', undefined, { server: 'late', alwaysLoad: true })]),
        /late/,
      ],
      'a reworded tool': [(host) => (host.tools = [testTool('a', undefined, { description: 'Reworded' })]), /Reworded/],
    })) {
      it(`appends ${what}, once, and keeps the cache`, async () => {
        const host = await withLoadedTool();
        change(host);
        await host.ask();
        assert.match(JSON.stringify(host.api.last.messages.at(-1)), told);
        await host.ask();
        assert.equal(host.api.last.messages.at(-1).content.length, 1);
        assertNothingIsBilledTwice(host);
      });
    }

    it('keeps a loaded tool whose server has gone, also after a reload, and refuses calls to it', async () => {
      const server = listedServer([{ name: 'find' }]);
      const before = await start({ dialect, servers: { docs: server } });
      before.api.script(search('docs__find'));
      await before.ask('word '.repeat(500));
      const { tools } = before.api.last;
      const servers = { docs: { ...server, disabled: true } };
      before.setServers(servers);
      for (const open of [async () => before, () => start({ after: before, servers })]) {
        const host = await open();
        host.api.script(call('docs__find'));
        await host.ask();
        assert.match(lastResults(host)[0].text, /unavailable/);
        assert.deepEqual(host.api.last.tools, tools);
      }
      assertNothingIsBilledTwice(before);
    });

    it('sends the same bytes whatever order servers come in, and after a reconnect', async () => {
      const [one, two] = [listedServer([{ name: 'b' }, { name: 'a' }]), listedServer([{ name: 'c' }])];
      const host = await withLoadedTool({ servers: { one, two } });
      const swapped = await withLoadedTool({ servers: { two, one } });
      assert.equal(JSON.stringify(swapped.api.last), JSON.stringify(host.api.last));
      host.setServers({ one });
      host.setServers({ two, one });
      await host.registry.refresh();
      await host.ask();
      assertNothingIsBilledTwice(host);
    });

    it('starts afresh without thinking when the API finds it stale, and only once', async () => {
      const host = await withLoadedTool();
      const message =
        'messages.1.content.0: Invalid `signature` in `thinking` block. The block is bound to a different conversation.';
      host.api.script({ http: { message } }, 'Recovered.');
      await host.ask('and then?');
      assert.match(lastSent(host), /a ran.*and then\?/);
      assert.deepEqual([repliesSent(host), host.items.at(-1).text], [[], 'Recovered.']);
      host.api.script({ http: { message } }, { http: { message } });
      await host.ask();
      assert.equal(host.items.at(-1).level, 'error');
    });

    it('carries no old thinking past a summary', async () => {
      const host = await withLoadedTool();
      host.api.script('A summary.');
      await host.chat.compact();
      await host.chat.idle;
      await host.ask();
      assert.match(lastSent(host), /A summary\./);
      assert.deepEqual(repliesSent(host), []);
    });
  });
}

describe('cache marks', () => {
  const start = useHosts();

  it('go on the last tool that is not deferred', async () => {
    const host = await start({ tools: [testTool('a')] });
    host.api.script(search('test__a'));
    await host.ask();
    const { tools } = host.api.last;
    assert.equal(tools.at(-1).defer_loading, true);
    assert.deepEqual(
      tools.filter((tool) => tool.cache_control),
      [tools.findLast((tool) => !tool.defer_loading)],
    );
  });
});
