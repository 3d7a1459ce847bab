import assert from 'node:assert/strict';
import { call, search } from '../support/fake-api/index.js';
import { DIALECTS, useHosts } from '../support/host.js';
import { listedServer } from '../support/listed-server.js';
import { lastResults } from '../support/probes.js';

const text = { type: 'string' };
const form = (key) => ({ properties: { [key]: text }, required: [key] });
const SCHEMAS = [
  { name: 'either', inputSchema: { oneOf: [form('id'), form('url')] } },
  { name: 'pair', inputSchema: { type: 'object', properties: { at: { type: 'array', items: [text, text] } } } },
  { name: 'filter', inputSchema: { type: 'object', ...form('filter[tag]') } },
];
const echoed = (host) => lastResults(host).map((result) => JSON.parse(result.text));

for (const dialect of DIALECTS) {
  describe(`tools that the API would refuse as they are (${dialect})`, () => {
    const start = useHosts();

    it('routes illegal, long and shared names to the right server and tool', async () => {
      const tools = ['a.b', 'a_b', 'bash', 'search_tools', '検索', 'n'.repeat(120)].map((name) => ({ name }));
      const servers = { 'my docs': listedServer(tools), my_docs: listedServer(tools) };
      const host = await start({ dialect, servers, rules: { allow: ['my docs/*', 'my_docs/*'] } });
      const entries = host.catalogue.entries.filter(({ tool }) => tool.server);
      assert.equal(entries.length, 12);
      assert.ok(entries.every(({ name }) => name.length <= 64));
      host.api.script(
        entries.map(({ name }) => search(name)),
        entries.map(({ name }) => call(name)),
      );
      await host.ask();
      assert.deepEqual(
        echoed(host).map(({ name }) => name),
        entries.map(({ tool }) => tool.name),
      );
      assert.deepEqual(
        host.calls.slice(12).map(({ server }) => server),
        entries.map(({ tool }) => tool.server),
      );
    });

    for (const alwaysLoad of [false, true]) {
      it(`adapts schemas that are ${alwaysLoad ? 'always loaded' : 'found'}, and gives the server its own keys`, async () => {
        const servers = { odd: { ...listedServer(SCHEMAS), alwaysLoad } };
        const host = await start({ dialect, servers, rules: { allow: ['odd/*'] } });
        host.api.script(search('odd__either', 'odd__pair', 'odd__filter'), (body) => [
          call('odd__either', { url: 'u' }),
          call('odd__pair', { at: ['a', 'b'] }),
          call('odd__filter', { [/filter_tag\w+/.exec(JSON.stringify(body))[0]]: 'new' }),
        ]);
        await host.ask();
        assert.deepEqual(
          echoed(host).map((echo) => echo.arguments),
          [{ url: 'u' }, { at: ['a', 'b'] }, { 'filter[tag]': 'new' }],
        );
      });
    }

    it('sets aside only the tool that cannot be adapted, and says why', async () => {
      const odd = listedServer([{ name: 'list', inputSchema: { type: 'array' } }, { name: 'sound' }]);
      const host = await start({ dialect, servers: { odd }, rules: { allow: ['odd/*'] } });
      const [{ tool, reason }, ...others] = host.catalogue.setAside;
      assert.deepEqual([tool.name, others], ['list', []]);
      assert.match(reason, /array/);
      host.api.script(call('odd__sound'));
      await host.ask();
      assert.equal(echoed(host)[0].name, 'sound');
    });

    it("turns the index in the API's refusal into a name, and goes on without that tool", async () => {
      const odd = { ...listedServer([{ name: 'bad' }, { name: 'sound' }]), alwaysLoad: true };
      const host = await start({ dialect, servers: { odd } });
      const position = ({ tools }) => tools.findIndex(({ name }) => name === 'odd__bad');
      host.api.script((body) => ({ http: { message: `tools.${position(body)}.custom.input_schema: A new rule` } }));
      await host.ask();
      assert.match(host.items.find(({ kind }) => kind === 'notice').text, /odd\/bad.*A new rule/);
      assert.deepEqual([position(host.api.last), host.items.at(-1).text], [-1, 'Done.']);
      assert.ok(host.api.last.tools.some(({ name }) => name === 'odd__sound'));
    });
  });
}
