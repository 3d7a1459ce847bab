import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { demo, serverOf, useTool, withDemo } from '../support/demo.js';
import { search } from '../support/fake-api/index.js';
import { useHosts } from '../support/host.js';
import { listedServer } from '../support/listed-server.js';
import { lastResults } from '../support/probes.js';
import { scratchFolder, until } from '../support/scratch.js';

const namesOf = (items) => items.map(({ name }) => name);

describe("a server's lists", () => {
  const start = useHosts();
  const toolsOf = async (entry) => namesOf(serverOf(await withDemo(start, entry)).tools);

  it('are read to the last page, and once only when a cursor comes round again', async () => {
    const all = await toolsOf(demo().entry);
    assert.deepEqual(await toolsOf(demo({ pageSize: 2 }).entry), all);
    assert.deepEqual(await toolsOf(demo({ pageSize: 2, endless: true }).entry), all);
  });

  it('lose only the items that are malformed', async () => {
    const deep = JSON.parse(`${'{"not":'.repeat(300)}{}${'}'.repeat(300)}`);
    const tools = [null, { name: 7 }, { name: 'deep', inputSchema: deep }, { name: 'bare', description: 1 }];
    const server = serverOf(await withDemo(start, demo({ tools }).entry));
    assert.deepEqual(namesOf(server.tools).slice(-2), ['raw', 'bare']);
    assert.match(server.log.text, /has no "name".*deep is nested over 200 levels/s);
  });

  it('end at 10,000 items, and the log says so', async () => {
    const host = await withDemo(start, listedServer(Array.from({ length: 10_001 }, (_, i) => ({ name: `t${i}` }))));
    assert.equal(serverOf(host).tools.length, 10_000);
    assert.match(serverOf(host).log.text, /10,000 items. The rest are left out/);
  });

  it('follow a change notice, into search and into the cache', async () => {
    const { entry, count } = demo({ pageSize: 2 });
    const host = await withDemo(start, entry);
    await useTool(host, 'add', { name: 'polish_teapot' });
    await until(() => host.catalogue.get('demo__polish_teapot'));
    host.api.script(search('teapot'));
    await host.ask();
    assert.match(lastResults(host)[0].text, /demo__polish_teapot/);
    assert.ok((await start({ after: host })).catalogue.get('demo__polish_teapot'));
    assert.equal(count('start'), 2);
  });

  it('are asked for ever more rarely when every listing brings a notice', async () => {
    const { entry, count } = demo({ restless: true });
    const host = await withDemo(start, entry);
    await serverOf(host).start();
    const before = count('tools/list');
    assert.equal((await useTool(host, 'work', { steps: 1, stepMs: 2_000 })).text, '"worked"');
    assert.ok(count('tools/list') - before < 10);
  });

  it('are refreshed on request, and the server is stopped again', async () => {
    const file = join(scratchFolder(), 'tools.json');
    const host = await withDemo(start, listedServer([{ name: 'old' }], file));
    listedServer([{ name: 'new' }], file);
    await host.registry.refresh();
    assert.deepEqual([namesOf(serverOf(host).tools), serverOf(host).state.name], [['new'], 'idle']);
  });
});

describe('the list cache', () => {
  const start = useHosts();

  it('opens a file of format 1 whole, starting nothing', async () => {
    const storage = scratchFolder();
    cpSync(new URL('../fixtures/stored/listings-1', import.meta.url), join(storage, 'listings'), { recursive: true });
    const host = await start({ storage });
    host.registry.update([{ name: 'demo', scope: 'user', folder: '/project', value: { command: 'notes-server' } }]);
    await host.registry.settled(20_000);
    const { state, tools, resources, templates, prompts, hasResources } = serverOf(host);
    assert.deepEqual([state, hasResources], [{ name: 'idle' }, true]);
    assert.deepEqual([tools, resources, templates, prompts].map(namesOf), [
      ['find_notes'],
      ['Inbox'],
      ['Note'],
      ['tidy'],
    ]);
    const [{ description, inputSchema, readOnlyHint, serverInstructions }] = tools;
    assert.deepEqual(
      [description, inputSchema.required, readOnlyHint, serverInstructions, prompts[0].arguments],
      ['Finds notes by their words.', ['query'], true, 'Search before you read.', [{ name: 'style', required: true }]],
    );
  });

  it('is kept apart by folder and by entry', async () => {
    const { entry, count } = demo();
    const host = await withDemo(start, entry);
    await start({ after: host, workspace: scratchFolder() });
    await start({ after: host, servers: { demo: { ...entry, env: { MODE: 'other' } } } });
    assert.equal(count('start'), 3);
  });

  for (const [what, spoil] of Object.entries({
    'cut short': (text) => text.slice(0, 100),
    'of another shape': (text) => text.replace('"tools":[', '"tools":[null,'),
    'from a later release': (text) => text.replace('"version":1', '"version":2'),
  })) {
    it(`lists the server again when its file is ${what}`, async () => {
      const { entry, count } = demo();
      const host = await withDemo(start, entry);
      const folder = join(host.storage, 'listings');
      const file = join(folder, readdirSync(folder)[0]);
      writeFileSync(file, spoil(readFileSync(file, 'utf8')));
      assert.ok((await start({ after: host })).catalogue.get('demo__echo'));
      assert.equal(count('start'), 2);
    });
  }
});
