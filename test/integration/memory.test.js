import assert from 'node:assert/strict';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Memory, memoryTool } from '../../src/tools/builtin/memory.ts';
import { call, resultsIn, search } from '../support/fake-api/index.js';
import { DIALECTS, useHosts } from '../support/host.js';
import { scratchFolder } from '../support/scratch.js';

describe('memory', () => {
  const start = useHosts();
  let parent, memory;
  beforeEach(() => {
    parent = scratchFolder();
    memory = new Memory(join(parent, 'memories'));
  });
  const run = async (command, path, rest) => (await memory.prepare({ command, path, ...rest }).run()).content[0].text;
  const rename = (old_path, new_path) => run('rename', undefined, { old_path, new_path });

  for (const dialect of DIALECTS) {
    it(`asks before it writes, and recalls in another chat without asking (${dialect})`, async () => {
      const host = await start({ dialect, tools: [memoryTool(memory)] });
      const path = '/memories/style.md';
      host.api.script(
        search('remember a preference'),
        call('memory', { command: 'create', path, file_text: 'Tabs.' }),
        'Noted.',
      );
      const [, { preview }] = await Promise.all([host.ask(), host.answer()]);
      assert.deepEqual(preview, { kind: 'diff', path, before: '', after: 'Tabs.' });
      assert.equal(statSync(join(memory.folder, 'style.md')).mode & 0o777, 0o600);

      host.chats.startNew();
      host.api.script(search('memory'), call('memory', { command: 'view', path }), 'Tabs.');
      await host.ask();
      assert.equal(resultsIn(host.api.last)[0].text, '1\tTabs.');
    });
  }

  it('creates, edits, renames, lists, deletes and clears notes', async () => {
    assert.match(await run('view', '/memories'), /no notes/);
    await run('create', '/memories/a.md', { file_text: 'one two\n' });
    await run('str_replace', '/memories/a.md', { old_str: ' two' });
    await run('insert', '/memories/a.md', { insert_line: 1, insert_text: '$&' });
    await rename('/memories/a.md', '/memories/work/b.md');
    await run('create', '/memories/workshop.md', { file_text: '' });
    assert.equal(await run('view', '/memories/work/'), '/memories/work/b.md (7 bytes)');
    assert.equal(await run('view', '/memories/work/b.md'), '1\tone\n2\t$&');
    await run('delete', '/memories/work');
    assert.deepEqual(memory.notes, ['workshop.md']);
    memory.clear();
    assert.deepEqual(memory.notes, []);
  });

  it('takes no path outside its folder', async () => {
    for (const path of ['/memories/../a', '/memories-2/a', 'x/memories/a', 'a', '/memories/..\\a', '', '/']) {
      await assert.rejects(run('create', path, { file_text: 'x' }), /must lie within/);
    }
    assert.deepEqual(readdirSync(parent), []);
  });

  it('loses no note to a rename, a stale edit or a delete of everything', async () => {
    for (const name of 'ab') await run('create', `/memories/${name}`, { file_text: name });
    await assert.rejects(rename('/memories/a', '/memories/b'), /already exists/);
    await assert.rejects(run('delete', '/memories/'), /cannot be deleted/);
    const stale = memory.prepare({ command: 'create', path: '/memories/a', file_text: 'stale' });
    await run('create', '/memories/a', { file_text: 'newer' });
    await assert.rejects(stale.run(), /changed while/);
    assert.deepEqual([await run('view', '/memories/a'), await run('view', '/memories/b')], ['1\tnewer', '1\tb']);
  });

  it('refuses what is past its limits', async () => {
    await assert.rejects(run('create', '/memories/a', { file_text: 'x'.repeat(100_001) }), /at most 100,000/);
    for (let i = 0; i < 200; i++) await run('create', `/memories/${i}`, { file_text: '' });
    await assert.rejects(run('create', '/memories/a', { file_text: '' }), /at most 200 notes/);
  });
});
