import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseManifest } from '../../src/skills/manifest.ts';
import { markSkills } from '../../src/workbench/checks/skills.ts';
import { createSkill, projectOf } from '../../src/workbench/starts.ts';
import { REPOSITORY } from '../support/editor/profile.js';
import { useHosts } from '../support/host.js';
import { cleanEnvironment, scratchFolder } from '../support/scratch.js';
import { assertProjectWorks, newProject } from '../support/starts.js';

describe('the starts that Extend Claude creates', () => {
  const start = useHosts();

  it('include a TypeScript server that type-checks and serves its tool, resource and prompt', async () => {
    const cwd = newProject('typescript');
    symlinkSync(join(REPOSITORY, 'node_modules'), join(cwd, 'node_modules'));
    assert.equal(JSON.parse(readFileSync(join(cwd, 'package.json'), 'utf8')).name, 'words');
    assert.ok(existsSync(join(cwd, '.gitignore')));
    execFileSync(join(cwd, 'node_modules/.bin/tsc'), { cwd, env: cleanEnvironment() });
    await assertProjectWorks(await start({ servers: { words: { ...projectOf('typescript').entry, cwd } } }));
  });

  it('never go into a folder that is there already', () => {
    const parent = scratchFolder();
    mkdirSync(join(parent, 'words'));
    writeFileSync(join(parent, 'words', 'notes.txt'), 'mine');
    assert.throws(() => newProject('python', parent), /nothing was changed/);
    assert.throws(() => createSkill(parent, 'words', 'Counts.'), /nothing was changed/);
    assert.deepEqual(readdirSync(join(parent, 'words')), ['notes.txt']);
  });

  it('refuse a name that could be a path or code', () => {
    const parent = scratchFolder();
    for (const name of ['', '../up', 'a/b', 'a"b', '$(id)', '-a', 'a--b', 'A', 'a\n', 'a'.repeat(41)])
      assert.throws(() => createSkill(parent, name, 'Counts.'), /lower-case letters/, name);
    assert.deepEqual(readdirSync(parent), []);
  });

  it('keep a skill’s description as it was typed', async () => {
    const description = 'Use: "notes" # and \\ $& --- {more}';
    const path = createSkill(join(scratchFolder(), 'skills'), 'release', description);
    const text = readFileSync(path, 'utf8');
    assert.equal((await parseManifest(text, 'release')).description, description);
    assert.deepEqual(await markSkills([{ path, text }]), [[]]);
  });
});
