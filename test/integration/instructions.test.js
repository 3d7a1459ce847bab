import assert from 'node:assert/strict';
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { readInstructions } from '../../src/tools/builtin/files/instructions.ts';
import { writeFiles } from '../support/editor/profile.js';
import { savedDocuments, withFiles, workspaceOf } from '../support/files.js';
import { useHosts } from '../support/host.js';

describe('instruction files', () => {
  const start = useHosts();
  const read = (host) => readInstructions(workspaceOf(host), savedDocuments, host.trusted);
  const told = async (host) => Object.values((await read(host)).topics).join('\n');

  it("reads the user's always, and the workspace's once it is trusted", async () => {
    const { host } = withFiles(await start({ trusted: false }), {
      'AGENTS.md': 'Agents.',
      'CLAUDE.md': 'Claude.',
      '.github/copilot-instructions.md': 'Copilot.',
    });
    writeFiles(host.env.HOME, { 'dotfiles/claude.md': 'Mine.', '.claude/keep': '' });
    symlinkSync('../dotfiles/claude.md', join(host.env.HOME, '.claude/CLAUDE.md'));
    assert.match(await told(host), /Mine\.$/);
    host.trusted = true;
    assert.match(await told(host), /Mine\..*Agents\..*Claude\..*Copilot\./s);
  });

  it('gives the same text once, however it was saved', async () => {
    const { host } = withFiles(await start(), { 'AGENTS.md': '\uFEFFOne.\r\nTwo.\r\n', 'CLAUDE.md': 'One.\nTwo.' });
    assert.equal(
      await told(host),
      'Instruction files in force: AGENTS.md.\nInstructions to follow, from AGENTS.md:\nOne.\nTwo.',
    );
  });

  it('follows no link to a secret or out of the workspace, and says so', async () => {
    const { host, path } = withFiles(await start(), { '.env': 'private' });
    writeFiles(host.env.HOME, { diary: 'private' });
    symlinkSync('.env', path('AGENTS.md'));
    symlinkSync(join(host.env.HOME, 'diary'), path('CLAUDE.md'));
    const { topics, problems } = await read(host);
    assert.deepEqual(topics, { instructions: 'Instruction files in force: none.' });
    assert.deepEqual(
      problems.map(({ subject }) => subject),
      ['AGENTS.md is not used', 'CLAUDE.md is not used'],
    );
  });

  it('cuts a very long file short, and tells both Claude and the user', async () => {
    const { host } = withFiles(await start(), { 'AGENTS.md': 'x'.repeat(50_000) });
    assert.match(await told(host), /\nx{40000}\n\[The file goes on/);
    assert.equal((await read(host)).problems[0].subject, 'AGENTS.md is cut short');
  });

  it('retracts a removed file by appending, and keeps files out of the system prompt', async () => {
    const { host, path } = withFiles(await start(), { 'AGENTS.md': 'Use tabs.' });
    const ask = async () => {
      host.surroundings = (await read(host)).topics;
      await host.ask();
      return JSON.stringify(host.api.last.messages.at(-1));
    };
    assert.match(await ask(), /Use tabs/);
    assert.doesNotMatch(await ask(), /Use tabs|in force/);
    rmSync(path('AGENTS.md'));
    assert.match(await ask(), /in force: none/);
    assert.doesNotMatch(JSON.stringify(host.api.last.system), /Use tabs/);
    host.assertEachRequestExtendsTheLast();
  });
});
