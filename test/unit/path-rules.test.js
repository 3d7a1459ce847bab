import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { isLikelySecret } from '../../src/permissions/secrets.ts';
import { Judge, offer } from '../support/judge.js';

const action = async (verdict) => (await verdict).action;

describe('path rules', function () {
  this.timeout(120_000);

  it('allows reads inside the workspace, and asks for edits and for all outside it', async () => {
    const judge = new Judge();
    assert.deepEqual(await judge.file('read', 'a.ts'), { action: 'allow', reason: 'Reads inside the workspace' });
    for (const path of ['.', '..dots']) assert.equal(await action(judge.file('read', path)), 'allow');
    assert.equal(await action(judge.file('edit', 'a.ts')), 'ask');
    for (const path of ['../a.ts', '../app-two/a.ts']) assert.equal(await action(judge.file('read', path)), 'ask');
  });

  it('covers each folder of a multi-root window, and none of an empty one', async () => {
    const judge = new Judge({ allow: ['edit(src/**)'] });
    judge.folders = [judge.workspace, join(judge.root, 'second')];
    assert.equal(await action(judge.file('edit', '../second/src/a.ts')), 'allow');
    judge.folders = [];
    assert.equal(await action(judge.file('read', 'src/a.ts')), 'ask');
  });

  it('takes a workspace that is opened through a link, or has glob characters in its name', async () => {
    const judge = new Judge({ allow: ['edit(src/**)'], deny: ['read(private/**)'] });
    judge.folders = [join(judge.root, '[my] (app)')];
    symlinkSync(judge.workspace, judge.folders[0]);
    assert.equal(await action(judge.file('edit', `${judge.folders[0]}/src/a.ts`)), 'allow');
    assert.equal(await action(judge.file('read', `${judge.folders[0]}/private/a`)), 'deny');
  });

  for (const [glob, path] of [
    ['**/*.sqlite', 'data/a.sqlite'],
    ['**/*.sqlite', '../elsewhere/a.sqlite'],
    ['*.sqlite', 'deep/er/A.SQLITE'],
    ['private', 'private/a'],
    ['private/', 'src/private/a'],
    ['./docs/private', 'docs/Private/a'],
    ['docs/*', 'docs/deep/.hidden'],
    ['../other/**', '../other/a'],
    ['**/*.sqlite', 'line\nbreak/a.sqlite'],
  ]) {
    it(`denies reading and editing ${JSON.stringify(path)} by read(${glob})`, async () => {
      const judge = new Judge({ deny: [`read(${glob})`], allow: ['edit(**)'] });
      for (const kind of ['read', 'edit'])
        assert.deepEqual(await judge.file(kind, path), { action: 'deny', reason: `Denied by the rule read(${glob})` });
      assert.equal(await action(judge.file('read', 'src/a.ts')), 'allow');
    });
  }

  it('reads ~ as the home folder', async () => {
    const judge = new Judge({ allow: ['read(~/notes/**)'], deny: ['read(~/notes/diary)'] });
    const read = (path) => action(judge.file('read', join(judge.env.HOME, path)));
    assert.deepEqual([await read('notes/a'), await read('notes/diary/a'), await read('a')], ['allow', 'deny', 'ask']);
  });

  it('knows likely secrets from what only looks like one', () => {
    for (const path of ['.env', '../x/.env.local', '/a/id_ed25519', '/a/tls.KEY', '/h/.aws/config', '/a\nb/.env'])
      assert.ok(isLikelySecret(path), path);
    for (const path of ['.env.example', 'id_rsa.pub', 'src/env.ts', 'keys.ts']) assert.ok(!isLikelySecret(path), path);
  });

  it('asks for a likely secret, also behind a link, unless a rule names it', async () => {
    const judge = new Judge({ allow: ['read(**)', 'editor', 'read(.env.test)'] });
    symlinkSync('.env', join(judge.workspace, 'notes.txt'));
    for (const path of ['.env', 'notes.txt'])
      assert.deepEqual(await judge.file('read', path), { action: 'ask', reason: '.env may hold secrets', offers: [] });
    assert.equal(await action(judge.file('read', '.env.test')), 'allow');
  });

  it('always asks before an edit to what governs Patchbay, by any name', async () => {
    const judge = new Judge({ allow: ['edit(**)', 'editor'] });
    judge.governingFiles = [join(judge.workspace, 'tools/server.js'), join(judge.workspace, 'watched')];
    symlinkSync('.git/hooks', join(judge.workspace, 'harmless'));
    symlinkSync('config/servers.json', join(judge.workspace, '.mcp.json'));
    const paths = [
      '.vscode/settings.json',
      '.VSCode/mcp.json',
      '.git/config',
      'lib/.git',
      '.mcp.json',
      'a.code-workspace',
      '.claude/skills/a/SKILL.md',
      '.github/skills/a/run.sh',
      'harmless/pre-commit',
      'config/servers.json',
      'tools/server.js',
      'watched/a.js',
      'src/../.vscode/tasks.json',
      join(judge.storage, 'grants/a.json'),
      join(judge.env.HOME, '.bashrc'),
    ];
    for (const path of paths) {
      const { action, offers } = await judge.file('edit', path);
      assert.deepEqual([path, action, offers], [path, 'ask', []]);
    }
    for (const path of ['.gitignore', 'tools/other.js', '.github/README.md'])
      assert.equal(await action(judge.file('edit', path)), 'allow', path);
    assert.equal(await action(judge.file('read', '.vscode/settings.json')), 'allow');
  });

  it('does not take all of a workspace for governing because of where it lies', async () => {
    const judge = new Judge({ allow: ['edit(**)'] });
    judge.folders = [join(judge.workspace, '.claude/worktrees/fix')];
    assert.equal(await action(judge.file('edit', '.claude/worktrees/fix/a.ts')), 'allow');
  });

  it('allows no edit by rule in an untrusted workspace', async () => {
    const judge = Object.assign(new Judge({ allow: ['edit(**)'] }), { trusted: false });
    assert.match((await judge.file('edit', 'a.ts')).reason, /not trusted/);
    assert.equal(await action(judge.file('read', 'a.ts')), 'allow');
  });

  it('grants workspace edits for one chat only', async () => {
    const judge = new Judge();
    offer(await judge.file('edit', 'a.ts'), 'Allow workspace edits in this chat').accept();
    assert.deepEqual(await judge.file('edit', 'b/c.ts'), {
      action: 'allow',
      reason: 'You allowed edit(**) in this chat',
    });
    for (const path of ['../c.ts', '.env', '.git/config']) assert.equal(await action(judge.file('edit', path)), 'ask');
    judge.chat = new Judge().chat;
    assert.equal(await action(judge.file('edit', 'a.ts')), 'ask');
  });

  it('keeps out of search results what a read would ask for or deny', () => {
    const judge = new Judge({ ask: ['read(*.sqlite)'], deny: ['read(private)'] });
    symlinkSync('../out.txt', join(judge.workspace, 'link'));
    const shown = (paths, folder) =>
      paths.filter((path) => judge.policy.mayReadUnasked(join(judge.workspace, path), folder));
    assert.deepEqual(shown(['a.ts', '.env', 'a.sqlite', 'private/a', 'link', '../b.ts']), ['a.ts']);
    assert.deepEqual(shown(['../b.ts', '../.env'], judge.root), ['../b.ts']);
  });

  it('allows an edit exactly when the write would land inside the workspace', async () => {
    const judge = new Judge({ allow: ['edit(**)'] });
    // Deep enough that no generated path climbs out of the scratch folder.
    const base = join(judge.root, 'p/p/p/p/p/p');
    const [inside, sibling] = [join(base, 'app'), join(base, 'app-two')];
    judge.folders = [inside];
    for (const folder of [join(inside, 'src'), join(sibling, 'src')]) mkdirSync(folder, { recursive: true });
    symlinkSync(join(sibling, 'src'), join(inside, 'out'));
    symlinkSync('../app/src', join(sibling, 'in'));
    symlinkSync('../app-two/made', join(inside, 'dangling'));
    const steps = fc.array(fc.constantFrom('..', '..', '.', 'src', 'out', 'in', 'app', 'app-two'), { maxLength: 5 });
    const seen = new Set();
    await fc.assert(
      fc.asyncProperty(steps, fc.constantFrom('new', 'dangling'), async (way, name) => {
        const folder = [inside, ...way].join('/');
        fc.pre(existsSync(folder));
        const verdict = await action(judge.file('edit', `${folder}/${name}`));
        writeFileSync(`${folder}/${name}`, '');
        const landed = realpathSync.native(`${folder}/${name}`);
        rmSync(landed);
        assert.equal(verdict, landed.startsWith(`${inside}/`) ? 'allow' : 'ask');
        seen.add(verdict);
      }),
      { seed: 1, numRuns: 400 },
    );
    assert.equal(seen.size, 2);
    assert.deepEqual(readdirSync(judge.root).toSorted(), ['app', 'p']);
  });

  it('offers a rule that matches that file and no other', async () => {
    const name = fc.string({ unit: fc.constantFrom(...'ab *?[]{}(),!~\\$@+|é'.split('')), minLength: 1, maxLength: 6 });
    await fc.assert(
      fc.asyncProperty(fc.constantFrom('', 'src/', '../'), name, name, async (folder, one, other) => {
        fc.pre(!one.includes('\\\\'));
        const judge = new Judge();
        offer(await judge.file('edit', folder + one), 'Always allow').accept();
        assert.equal(await action(judge.file('edit', folder + one)), 'allow');
        assert.equal(await action(judge.file('edit', folder + other)), one === other ? 'allow' : 'ask');
      }),
      { seed: 2, numRuns: 300 },
    );
  });
});
