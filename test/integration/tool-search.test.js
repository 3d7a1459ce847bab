import assert from 'node:assert/strict';
import { join } from 'node:path';
import { writeFileSync } from 'node:fs';
import { filler, OFFICE } from '../support/catalogue.js';
import { call, search } from '../support/fake-api/index.js';
import { DIALECTS, useHosts } from '../support/host.js';
import { listedServer } from '../support/listed-server.js';
import { lastResults } from '../support/probes.js';
import { scratchFolder } from '../support/scratch.js';

const TOTAL = {
  name: 'getInvoiceTotal',
  description: 'Adds up the lines of one bill.',
  inputSchema: { type: 'object', properties: { invoiceNumber: { type: 'integer' } }, required: ['invoiceNumber'] },
};
const NAME = 'billing__getInvoiceTotal';
const rules = { allow: ['billing/*'] };

for (const dialect of DIALECTS) {
  describe(`search_tools (${dialect})`, () => {
    const start = useHosts();
    const withOffice = () => start({ dialect, tools: [...OFFICE, ...filler(1, 20)] });
    const withBilling = (options) => start({ dialect, rules, servers: { billing: listedServer([TOTAL]) }, ...options });

    /** The tools that one reply's call loads, and all that Claude is told in answer to it. */
    async function answerTo(host, reply) {
      const known = new Set(host.chat.conversation.history.found.keys());
      host.api.script(reply);
      await host.ask();
      const loaded = [...host.chat.conversation.history.found.keys()].filter((name) => !known.has(name));
      const told = JSON.stringify(host.api.last.messages.at(-1));
      for (const name of loaded) assert.ok(told.includes(name));
      return { loaded, told };
    }

    it('loads one tool for an exact name, and answers several queries at once', async () => {
      const { loaded } = await answerTo(await withOffice(), search('getInvoiceTotal', 'forge__list_branches'));
      assert.deepEqual(loaded, [NAME, 'forge__list_branches']);
    });

    it('lists the owners of a shared name, and loads the one that Claude then names', async () => {
      const host = await withOffice();
      const { loaded, told } = await answerTo(host, search('status'));
      assert.deepEqual(loaded, []);
      assert.match(told, /Several tools have that name.*(?=.*billing__status)(?=.*store__status)/);
      assert.deepEqual((await answerTo(host, search('store/status'))).loaded, ['store__status']);
    });

    it('says how many matches it left, and names the next best to load', async () => {
      const host = await withOffice();
      const { loaded, told } = await answerTo(host, search('widget'));
      const [, next] = /Loaded 3 of 2\d matches .*? to load by name: (\w+)/.exec(told);
      assert.equal(loaded.length, 3);
      assert.deepEqual((await answerTo(host, search(next))).loaded, [next]);
    });

    it('lists a whole server without loading it', async () => {
      const { loaded, told } = await answerTo(await withOffice(), search('server0'));
      assert.deepEqual(loaded, []);
      assert.equal(new Set(told.match(/server0__\w+/g)).size, 20);
    });

    it('says what to try when nothing matches, and which servers it could not search', async () => {
      const servers = { mail: { command: join(scratchFolder(), 'missing') }, old: { command: 'x', disabled: true } };
      const { loaded, told } = await answerTo(await start({ dialect, servers }), search('zzyzx'));
      assert.deepEqual(loaded, []);
      assert.match(told, /Nothing matches.*a server's name.*Not searched: mail \(failed\), old \(disabled\)/);
    });

    for (const query of ['getInvoiceTotal', 'invoice total']) {
      it(`finds "${query}" while its server is starting, and after a reconnect`, async () => {
        const host = await start({ dialect });
        const addThenSearch = () => {
          host.setServers({ billing: listedServer([TOTAL]) });
          return search(query);
        };
        assert.equal((await answerTo(host, addThenSearch)).loaded[0], NAME);
        await host.registry.servers[0].restart();
        host.chats.startNew();
        host.tools = filler(1, 20);
        assert.equal((await answerTo(host, search(query))).loaded[0], NAME);
      });
    }

    it("finds a tool that the cache lacks, once Claude asks for the server's list", async () => {
      const file = join(scratchFolder(), 'tools.json');
      const host = await withBilling({ servers: { billing: listedServer([{ name: 'ping' }], file) } });
      writeFileSync(file, JSON.stringify([TOTAL]));
      assert.deepEqual((await answerTo(host, search('billing'))).loaded, [NAME]);
    });

    it('gives the definition in answer to a bad call of a tool that was never loaded', async () => {
      const host = await withBilling();
      await answerTo(host, call(NAME, { id: 7 }));
      assert.equal(host.calls[0].state, 'error');
      assert.ok(lastResults(host)[0].text.includes(JSON.stringify(TOTAL.inputSchema.properties)));
      await answerTo(host, call(NAME, { invoiceNumber: 7 }));
      assert.deepEqual(JSON.parse(lastResults(host)[0].text).arguments, { invoiceNumber: 7 });
    });

    it('keeps a found definition through a compaction', async () => {
      const host = await withBilling();
      host.api.script(search('invoice total'), call(NAME, { invoiceNumber: 1 }), 'Done.', 'A summary.');
      await host.ask();
      await host.chat.compact();
      await host.chat.idle;
      host.api.script(call(NAME, { invoiceNumber: 2 }));
      await host.ask();
      const { messages, tools } = host.api.requests.at(-2).body;
      assert.match(JSON.stringify(messages[0]), /A summary/);
      assert.deepEqual(tools.find(({ name }) => name === NAME).input_schema, TOTAL.inputSchema);
      assert.deepEqual(JSON.parse(lastResults(host)[0].text).arguments, { invoiceNumber: 2 });
    });
  });
}
