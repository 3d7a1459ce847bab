import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { words } from '../../src/search/words.ts';
import { Catalogue } from '../../src/tools/catalogue.ts';
import { BUILTIN, displayName } from '../../src/tools/tool.ts';
import { catalogueWith, filler, OFFICE, toolsFrom } from '../support/catalogue.js';

const found = async (catalogue, query, limit = 5) =>
  (await catalogue.search(query, limit)).map(({ tool }) => displayName(tool));

describe('ranking', () => {
  const catalogue = catalogueWith([...OFFICE, ...filler(3, 10)]);

  for (const [by, [query, expected]] of Object.entries({
    'the words of a camelCase name': ['invoice total', 'billing/getInvoiceTotal'],
    'another form of a word': ['refunding', 'billing/refundPayment'],
    'its server': ['store status', 'store/status'],
    'an enum value': ['parquet', 'sheets/export'],
    'words that its name runs together': ['node pool', 'store/create_nodepool'],
    'words that the query runs together': ['pullrequest', 'forge/merge_pull_request'],
    'a word that the query splits': ['work book', 'sheets/open_workbook'],
    'everyday words': ['wipe the DB', 'store/delete_database'],
    'an idiom': ['get rid of a database', 'store/delete_database'],
    'a product term': ['spreadsheet', 'sheets/open_workbook'],
    'an abbreviation': ['land the PR', 'forge/merge_pull_request'],
    'the start of a word': ['notifs', 'forge/list_notifications'],
    'swapped letters': ['brnaches', 'forge/list_branches'],
    'a dropped letter': ['refnd', 'billing/refundPayment'],
    'a doubled letter': ['merrge', 'forge/merge_pull_request'],
    'a wrong letter': ['wprkbook', 'sheets/open_workbook'],
    'two slips in a long word': ['screnshott', 'forge/take_screenshot'],
    'a misspelt synonym': ['spredsheet', 'sheets/open_workbook'],
    Chinese: ['天气', 'tianqi/chaxun'],
    'a word without its accent': ['CAFE', 'cafe/carte'],
  })) {
    it(`finds a tool by ${by}`, async () => assert.equal((await found(catalogue, query))[0], expected));
  }

  it('prefers the word itself to a synonym', async () => {
    const both = catalogueWith(toolsFrom({ 'a/delete_note': '', 'a/erase_note': '' }));
    assert.deepEqual(await found(both, 'erase a note'), ['a/erase_note', 'a/delete_note']);
    assert.deepEqual(await found(both, 'delete a note'), ['a/delete_note', 'a/erase_note']);
  });

  it('takes no word that it knows for a typo', async () => {
    assert.deepEqual(await found(catalogueWith(toolsFrom({ 'a/frobs': '', 'a/frogs': '' })), 'the frogs'), ['a/frogs']);
  });

  it('finds nothing for nonsense, stop words or no words', async () => {
    for (const query of ['zzyzx', 'the of a', '', ' ?! ']) assert.deepEqual(await found(catalogue, query), []);
  });

  it('puts an exact name first however it is written, ahead of a tool that is stuffed with its words', async () => {
    const rival = toolsFrom({ 'ads/invoice_total_get': 'getInvoiceTotal billing get invoice total. '.repeat(3) });
    const crowded = catalogueWith([...rival, ...OFFICE]);
    for (const name of ['', 'billing/', 'billing__', '#'].map((start) => `${start}getInvoiceTotal`)) {
      for (const query of [name, ` ${name.toUpperCase()} `, `please run ${name} for me`])
        assert.equal((await found(crowded, query))[0], 'billing/getInvoiceTotal', query);
    }
  });

  it('puts a tool of that name first, whatever the name', async () => {
    const name = fc.oneof(
      fc.constantFrom('the', 'Get', 'get', '__proto__', '#1', '天气'),
      fc.string({ unit: 'grapheme' }),
    );
    const names = fc.uniqueArray(
      name.filter((text) => text.trim()),
      { selector: (text) => text.trim(), maxLength: 6 },
    );
    const comeFirst = async (all) => {
      const any = catalogueWith(all.map((own) => ({ ...OFFICE[0], name: own, description: all.join(' ') })));
      for (const own of all) assert.equal((await any.search(own, 1))[0].tool.name, own);
    };
    await fc.assert(fc.asyncProperty(names, comeFirst), { seed: 1, numRuns: 100 });
  });

  it('puts every owner of a shared name first', async () => {
    assert.deepEqual((await found(catalogue, 'status', 2)).toSorted(), ['billing/status', 'store/status']);
  });

  it('answers any text, and a huge one, with scores that are numbers', async () => {
    const answers = async (query) => {
      for (const { score, share } of await catalogue.matches(query, 5)) assert.ok(Number.isFinite(score + share));
    };
    await fc.assert(fc.asyncProperty(fc.string({ unit: 'binary' }), answers), { seed: 1, numRuns: 500 });
    assert.equal((await found(catalogue, `refund ${'x'.repeat(5e6)}`))[0], 'billing/refundPayment');
  });

  it('ranks the same whatever order the tools came in', async () => {
    const reversed = catalogueWith([...OFFICE, ...filler(3, 10)].toReversed());
    assert.deepEqual(await found(reversed, 'list widgets', 20), await found(catalogue, 'list widgets', 20));
  });

  it('follows a source whose tools change', async () => {
    let tools = OFFICE;
    const changing = new Catalogue();
    changing.add({ tools: () => tools });
    assert.deepEqual(await found(changing, 'parquet'), ['sheets/export']);
    tools = toolsFrom({ 'lake/read_parquet': '' });
    assert.deepEqual(await found(changing, 'parquet'), ['lake/read_parquet']);
  });

  it('leaves out the core tools, and those that are kept for an app', async () => {
    const tools = toolsFrom({
      grep: { description: 'Refunds', provider: BUILTIN, alwaysLoad: true },
      'shop/refund': { onlyFor: 'app' },
    });
    assert.deepEqual(await found(catalogueWith(tools), 'refund'), []);
  });

  it('lets other work run while it indexes', async () => {
    let turns = 0;
    const timer = setInterval(() => turns++, 1);
    await catalogueWith(filler(10, 1_000)).search('widget', 1);
    clearInterval(timer);
    assert.ok(turns > 3);
  });
});

describe('the thesaurus', () => {
  const folder = new URL('../../src/search/thesaurus/', import.meta.url);
  const entries = readdirSync(folder).flatMap((file) =>
    Object.entries(JSON.parse(readFileSync(new URL(file, folder), 'utf8'))),
  );

  it('holds short phrases of plain words, and no identifiers', () => {
    const phrases = entries.flat().flatMap((list) => list.split(', ').filter(Boolean));
    assert.deepEqual(
      phrases.filter((phrase) => !/^[a-z\d' ]+$/.test(phrase) || words(phrase).length > 4),
      [],
    );
  });
});
