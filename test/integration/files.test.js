import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  lstatSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { TextFiles } from '../../src/tools/builtin/files/text-files.ts';
import { UndoHistory } from '../../src/tools/builtin/files/undo.ts';
import { create, insert, replace, savedDocuments, view, withFiles } from '../support/files.js';
import { DIALECTS, useHosts } from '../support/host.js';
import { scratchFolder } from '../support/scratch.js';

const PIXEL = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);
const EDITS_ALLOWED = { allow: ['edit(**)'] };
const DENY = { accepted: false };

describe('the editor tool', () => {
  const start = useHosts();
  const open = async (files, rules, dialect) => withFiles(await start({ rules, dialect }), files);

  for (const dialect of DIALECTS) {
    it(`shows an edit, and writes it only once it is allowed (${dialect})`, async () => {
      const { host, run, read, path } = await open({ 'a.txt': 'one\r\ntwo\r\n' }, {}, dialect);
      const results = run(replace('a.txt', 'one\ntwo', "$&\n$'"));
      const { preview } = await host.question();
      assert.deepEqual(preview, { kind: 'diff', path: path('a.txt'), before: 'one\r\ntwo\r\n', after: "$&\r\n$'\r\n" });
      assert.equal(read('a.txt'), preview.before);
      await host.answer();
      assert.equal((await results)[0].text, 'Edited a.txt at line 1. Saved.');
      assert.equal(read('a.txt'), preview.after);
    });
  }

  it('leaves no trace of a denied file', async () => {
    const { host, run, path } = await open();
    await Promise.all([run(create('new/a.txt', 'x')), host.answer(DENY)]);
    assert.equal(existsSync(path('new')), false);
  });

  it('does not write a file anew over changes that Claude has not seen', async () => {
    const { run, read, write } = await open({ 'a.txt': 'one\n' }, EDITS_ALLOWED);
    await run(view('a.txt'), replace('a.txt', 'one', 'two'), create('a.txt', 'three\n'));
    write({ 'a.txt': 'three\nmine\n' });
    const [, refused] = await run(replace('a.txt', 'three', 'four'), create('a.txt', 'five\n'));
    assert.match(refused.text, /changed since you last saw it/);
    assert.equal(read('a.txt'), 'four\nmine\n');
    await run(view('a.txt'));
    await run(create('a.txt', 'five\nmine\n'));
    assert.equal(read('a.txt'), 'five\nmine\n');
  });

  it('undoes earlier turns past a file that has to be left, and does so in a fork', async () => {
    const { host, run, read, write, undo } = await open({ 'a.txt': 'a\n', 'b.txt': 'b\n' }, EDITS_ALLOWED);
    await run(replace('a.txt', 'a', 'A'));
    await run(replace('b.txt', 'b', 'B'));
    write({ 'b.txt': 'mine\n' });
    host.chats.fork(host.items.findLast(({ kind }) => kind === 'user').n);
    assert.deepEqual((await undo()).restored, []);
    assert.equal((await undo()).kept.length, 1);
    assert.deepEqual([read('a.txt'), read('b.txt')], ['a\n', 'mine\n']);
  });

  it('views text, images and folders without asking, and lists no secrets', async () => {
    const files = { 'src/a.js': 'a\n', 'src/deep/b.js': '', 'dot.png': PIXEL, '.env': '', 'node_modules/x/y': '' };
    const { run } = await open(files);
    const results = await run(view('src/a.js'), view('dot.png'), view('.'));
    assert.deepEqual(
      results.map(({ text }) => text),
      ['1\ta', '[image]', 'dot.png\nnode_modules/\nsrc/\nsrc/a.js\nsrc/deep/'],
    );
  });

  it('names the cause when it cannot read a file', async () => {
    const { run, path } = await open({ binary: Buffer.of(1, 0, 2), huge: '' });
    truncateSync(path('huge'), 2 ** 30);
    execFileSync('mkfifo', [path('pipe')]);
    const results = await run(
      view('missing'),
      view('binary'),
      view('huge'),
      view('pipe'),
      create('pipe', ''),
      view('a\0'),
    );
    const causes = [/does not exist/, /binary/, /over 20 MB/, /not a regular file/, /not a regular file/, /NUL/];
    causes.forEach((cause, i) => assert.match(results[i].text, cause));
  });

  it('does not ask about an edit that cannot be made', async () => {
    const { run } = await open({ 'a.txt': 'a' });
    const results = await run(replace('a.txt', 'b', 'c'), insert('missing', 0, 'x'), replace('a.txt', 'a', 'a'));
    [/not in the file/, /does not exist/, /changes nothing/].forEach((text, i) => assert.match(results[i].text, text));
  });

  it('gives the same refusal whether or not a guarded file exists or matches', async () => {
    const outside = join(scratchFolder(), 'a.txt');
    writeFileSync(outside, 'right');
    const { host, run } = await open(
      { '.env': 'right', 'a.pem': 'right' },
      { ...EDITS_ALLOWED, deny: ['edit(*.pem)'] },
    );
    for (const [present, absent] of [
      ['.env', '.env.local'],
      [outside, `${outside}.missing`],
    ]) {
      const results = run(replace(present, 'right', ''), replace(present, 'wrong', ''), replace(absent, 'right', ''));
      for (let i = 0; i < 3; i++) await host.answer(DENY);
      assert.equal(new Set((await results).map(({ text }) => text)).size, 1);
    }
    const [right, wrong] = await run(replace('a.pem', 'right', ''), replace('a.pem', 'wrong', ''));
    assert.equal(right.text, wrong.text);
  });

  it('asks before editing a file that governs it, even through a link and when all edits are allowed', async () => {
    const { host, run, path, read } = await open({ '.vscode/settings.json': '{}', '.git/config': '' }, EDITS_ALLOWED);
    symlinkSync(path('.vscode'), path('harmless'));
    for (const name of [
      '.vscode/settings.json',
      'harmless/settings.json',
      '.git/hooks/pre-commit',
      '.mcp.json',
      '.claude/skills/a/SKILL.md',
    ]) {
      const [[result]] = await Promise.all([run(create(name, 'x')), host.answer(DENY)]);
      assert.match(result.text, /denied/);
    }
    assert.equal(read('.vscode/settings.json'), '{}');
  });

  it('writes nothing if a link leads elsewhere by the time the edit is allowed', async () => {
    const { host, run, path } = await open({ 'src/keep': '', '.vscode/keep': '' });
    symlinkSync(path('src'), path('link'));
    const results = run(create('link/tasks.json', 'x'));
    await host.question();
    rmSync(path('link'));
    symlinkSync(path('.vscode'), path('link'));
    await host.answer();
    assert.match((await results)[0].text, /changed while this edit waited/);
    assert.equal(existsSync(path('.vscode/tasks.json')), false);
  });

  it('keeps both of two edits to one file in one reply', async () => {
    const { run, read } = await open({ 'a.txt': 'one two' }, EDITS_ALLOWED);
    const results = await run(replace('a.txt', 'one', '1'), replace('a.txt', 'two', '2'), view('a.txt'));
    assert.equal(read('a.txt'), '1 2');
    assert.equal(results[2].text, '1\t1 2');
  });

  it('keeps what was written while an edit waited', async () => {
    const { host, run, read, write } = await open({ 'a.txt': 'a\nb\nc\n' });
    const meanwhile = async (edit, files) => {
      const results = run(edit);
      await host.question();
      write(files);
      await host.answer();
      return (await results)[0].text;
    };
    assert.match(await meanwhile(replace('a.txt', 'b', 'B'), { 'a.txt': 'mine\na\nb\nc\n' }), /at line 3.*are kept/);
    assert.equal(read('a.txt'), 'mine\na\nB\nc\n');
    assert.match(await meanwhile(replace('a.txt', 'B', 'x'), { 'a.txt': 'B!\n' }), /nothing was written/);
    assert.match(await meanwhile(create('b.txt', 'x'), { 'b.txt': 'mine' }), /nothing was written/);
    assert.deepEqual([read('a.txt'), read('b.txt')], ['B!\n', 'mine']);
  });

  it("keeps a file's mode, and a link a link", async () => {
    const { run, path, read } = await open({ 'run.sh': 'old' }, EDITS_ALLOWED);
    chmodSync(path('run.sh'), 0o755);
    symlinkSync('run.sh', path('link'));
    await run(replace('link', 'old', 'new'));
    assert.deepEqual([read('run.sh'), statSync(path('run.sh')).mode & 0o777], ['new', 0o755]);
    assert.ok(lstatSync(path('link')).isSymbolicLink());
  });
});

describe('undo', () => {
  const start = useHosts();
  const open = async (files) => withFiles(await start({ rules: EDITS_ALLOWED }), files);

  it('restores a turn after a reload, and removes the files and folders that it made', async () => {
    const { host, run, read, path } = await open({ 'a.txt': 'a\r\nb\nc' });
    await run(
      replace('a.txt', 'a\nb', 'x'),
      insert('a.txt', 0, 'y'),
      create('new/deep/b.txt', '1'),
      create('new/c.txt', ''),
      replace('new/deep/b.txt', '1', '2'),
    );
    const { restored, kept } = await withFiles(await start({ after: host })).undo();
    assert.deepEqual([restored.length, kept], [3, []]);
    assert.equal(read('a.txt'), 'a\r\nb\nc');
    assert.equal(existsSync(path('new')), false);
  });

  it('goes back turn by turn, or takes out one turn alone', async () => {
    const { host, run, read, undo } = await open({ 'a.txt': 'a\nb\nc\n' });
    for (const letter of 'abc') await run(replace('a.txt', letter, letter.toUpperCase()));
    await undo(host.calls[0].turn);
    assert.equal(read('a.txt'), 'a\nB\nC\n');
    await undo();
    assert.equal(read('a.txt'), 'a\nB\nc\n');
    await undo();
    assert.equal(read('a.txt'), 'a\nb\nc\n');
  });

  it('never overwrites later work', async () => {
    const { run, read, write, path, undo } = await open({ apart: 'a\nb\n', same: 'a\n', gone: 'a\n' });
    await run(...['apart', 'same', 'gone'].map((name) => replace(name, 'a', 'A')), create('made', 'A\n'));
    write({ apart: 'A\nb\nmine\n', same: 'A mine\n', made: 'A\nmine\n' });
    rmSync(path('gone'));
    const { restored, kept } = await undo();
    assert.deepEqual(restored, [path('apart')]);
    assert.equal(kept.length, 3);
    assert.deepEqual(['apart', 'same', 'made'].map(read), ['a\nb\nmine\n', 'A mine\n', 'A\nmine\n']);
    assert.equal(existsSync(path('gone')), false);
  });

  it('can be tried again for a file that it had to leave', async () => {
    const { run, read, write, undo } = await open({ first: 'a', second: 'a' });
    await run(replace('first', 'a', 'b'));
    await run(replace('second', 'a', 'b'));
    write({ second: 'mine' });
    await undo();
    write({ second: 'b' });
    await undo();
    assert.deepEqual(['first', 'second'].map(read), ['b', 'a']);
  });

  it('drops the oldest copies past its quota, and says so', async () => {
    const folder = scratchFolder();
    const history = new UndoHistory(folder, 2500);
    for (const name of ['old', 'new']) {
      const [path, before, after] = [join(folder, name), `${name}`.padEnd(1000, 'b'), `${name}`.padEnd(1000, 'a')];
      await history.record(name, { path, before, after }, async () => writeFileSync(path, after));
    }
    const files = new TextFiles(savedDocuments);
    assert.match((await history.undo('old', files)).kept[0].reason, /dropped to save space/);
    await history.undo('new', files);
    assert.match(readFileSync(join(folder, 'new'), 'utf8'), /^newb+$/);
  });
});
