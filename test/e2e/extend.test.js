import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { useEditor } from '../support/editor/index.js';
import { InspectorPage } from '../support/editor/inspector.js';
import { REPOSITORY } from '../support/editor/profile.js';
import { call, resultsIn, search } from '../support/fake-api/index.js';
import { pickerRow } from '../support/panel/index.js';
import { cleanEnvironment, scratchFolder } from '../support/scratch.js';

/** A folder with an `npm` that links this repository's packages in place of downloading them. */
function offlineNpm() {
  const folder = scratchFolder();
  const script = `#!/bin/sh\n[ "$*" = install ] && ln -s '${join(REPOSITORY, 'node_modules')}' node_modules\n`;
  writeFileSync(join(folder, 'npm'), script);
  chmodSync(join(folder, 'npm'), 0o755);
  return folder;
}

describe('Extend Claude', () => {
  const editor = useEditor({
    viewport: { width: 1600, height: 900 },
    files: { 'taken/notes.txt': 'mine', '.mcp.json': '{\n  // ours\n  "mcpServers": {}\n}\n' },
    settings: () => {
      const env = { PATH: `${offlineNpm()}:${cleanEnvironment().PATH}` };
      return { 'terminal.integrated.env.linux': env, 'terminal.integrated.env.osx': env };
    },
  });
  const inspector = new InspectorPage(editor);
  const read = (path) => readFileSync(join(editor.workspace, path), 'utf8');
  const click = (name) => editor.page.getByRole('button', { name, exact: true }).click();
  const see = (text) => editor.page.getByText(text).first().waitFor();

  async function extend(...choices) {
    await editor.runCommand('Patchbay: Extend Claude…');
    for (const choice of choices) await pickerRow(editor, choice).click();
  }

  /** Has Claude find and call a tool, allows that, and returns what Claude was told. */
  async function callInChat(name, input) {
    await editor.newChat();
    editor.api.script(search(name), call(name, input), 'That is all.');
    await editor.send('Go on');
    await editor.button('Allow once').click();
    await editor.see('That is all.');
    return JSON.stringify(resultsIn(editor.api.last));
  }

  it('creates a TypeScript server that the inspector runs, an edit changes and the chat calls', async () => {
    await extend('MCP server', 'The official SDK');
    await editor.answerPrompt('name of the server', 'taken');
    await see('The folder has something with this name already.');
    await editor.answerPrompt('name of the server', 'words');
    await see('npm install');
    assert.equal(existsSync(join(editor.workspace, 'words')), false);
    await editor.screenshot('extend-consent');
    await click('Create and Install');

    await inspector.shows('count_words');
    await inspector.field('text').fill('one two three');
    await inspector.run('3 words');
    assert.match(read('.mcp.json'), /\/\/ ours[^]*"watch"/);
    await editor.screenshot('extend-server');

    const source = read('words/src/server.ts');
    editor.writeFiles({ 'words/src/server.ts': `${source}\n}` });
    await inspector.page.getByRole('alert').getByText('server.ts').waitFor();
    await editor.screenshot('extend-broken');
    editor.writeFiles({ 'words/src/server.ts': source.replace('} words`', '} lexemes`').replace('Counts', 'Tallies') });
    await inspector.page.getByText('Tallies the words').waitFor();
    await inspector.run('3 lexemes');

    assert.match(await callInChat('words__count_words', { text: 'a b' }), /2 lexemes/);
  });

  it('creates a Python project without installing anything, when told so', async () => {
    await extend('MCP server', 'FastMCP');
    await editor.answerPrompt('name of the server', 'snake');
    await click('Create Only');
    await see('snake needs its packages');
    assert.match(read('snake/server.py'), /FastMCP\("snake"\)/);
    assert.match(read('.mcp.json'), /"cwd": "snake"/);
    assert.equal(existsSync(join(editor.workspace, 'snake/.venv')), false);
  });

  it('creates a custom tool that works, and marks its definition where it goes wrong', async () => {
    const git = (...words) => execFileSync('git', words, { cwd: editor.workspace, env: cleanEnvironment() });
    git('init', '--quiet');
    git('add', 'taken');
    git('-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '--message', 'Keep notes');
    await extend('Custom tool');
    await editor.answerPrompt('name of the tool', 'history');
    await pickerRow(editor, 'Just me').click();
    await click('Open Inspector');
    await inspector.shows('history');
    await inspector.field('path').fill('taken');
    await inspector.run('Keep notes');

    await editor.runCommand('View: Close All Editors');
    await extend('Custom tool');
    await editor.answerPrompt('name of the tool', 'commits');
    await pickerRow(editor, 'This folder').click();
    await see('Added commits');
    editor.writeFiles({ '.vscode/settings.json': read('.vscode/settings.json').replace(/Lists the[^"]*/, 'Commits') });
    await editor.runCommand('View: Focus Problems (Errors, Warnings, Infos)');
    await editor.page.getByRole('treeitem', { name: /says no more than the name.*line 5 and character 7/ }).waitFor();
    await editor.screenshot('extend-custom-tool');
  });

  it('creates a skill that Claude hears of, and marks a thin description', async () => {
    await editor.runCommand('View: Close All Editors');
    await extend('Skill');
    await editor.answerPrompt('name of the skill', 'release-notes');
    await editor.answerPrompt('what is the skill for?', 'Release: notes');
    await pickerRow(editor, 'This folder').click();
    await see('Claude can load release-notes');
    await editor.runCommand('View: Focus Problems (Errors, Warnings, Infos)');
    await editor.page.getByRole('treeitem', { name: /Say what the skill does.*line 3 and character 1/ }).waitFor();

    await editor.newChat();
    editor.api.script('I know it.');
    await editor.send('Hello');
    await editor.see('I know it.');
    assert.match(JSON.stringify(editor.api.last), /Release: notes/);
  });

  it('switches a built-in on', async () => {
    await editor.runCommand('Patchbay: Extend Claude…');
    await pickerRow(editor, 'Built-in').waitFor();
    await editor.screenshot('extend-ways');
    for (const choice of ['Built-in', 'Web search']) await pickerRow(editor, choice).click();
    await see('Web search is on');
    await editor.newChat();
    editor.api.script('I can search.');
    await editor.send('Hello');
    await editor.see('I can search.');
    assert.ok(editor.api.last.tools.some(({ name }) => name === 'web_search'));
  });
});
