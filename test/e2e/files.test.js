import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { useEditor } from '../support/editor/index.js';
import { call, resultsIn, search } from '../support/fake-api/index.js';
import { create, replace, view } from '../support/files.js';
import { openFile } from '../support/panel/index.js';

describe('files in the installed extension', () => {
  const editor = useEditor({
    files: {
      'both.code-workspace': { folders: [{ path: 'app' }, { path: 'lib' }] },
      'app/main.txt': 'one\ntwo\n',
      'app/notes.txt': 'alpha\nbeta\n',
      'lib/AGENTS.md': 'Mind the haystack.',
      'lib/part.ts': 'export const two: number = 2;\n',
    },
    open: 'both.code-workspace',
    settings: { 'files.autoSave': 'afterDelay', 'files.autoSaveDelay': 50 },
  });
  const path = (name) => join(editor.workspace, name);
  const read = (name) => readFileSync(path(name), 'utf8');
  const shown = (text) => editor.page.locator('.editor-instance .view-line', { hasText: text }).first();

  /** Starts a turn. The function that it returns waits for the end, and gives the text of the last results. */
  async function begin(...replies) {
    editor.api.script(...replies, 'Done.');
    const requests = editor.api.requests.length + replies.length + 1;
    await editor.send('Go on');
    return async () => {
      await editor.until(() => editor.api.requests.length === requests);
      await editor.idle();
      return resultsIn(editor.api.last).map(({ text }) => text);
    };
  }

  it('names, searches and takes instructions from every folder', async () => {
    const results = await begin([call('search_files', { pattern: 'two' }), view(path('lib/AGENTS.md'))]);
    assert.deepEqual(await results(), [
      `main.txt\n2:two\n\n${path('lib/part.ts')}\n1:export const two: number = 2;`,
      '1\tMind the haystack.',
    ]);
    const opening = JSON.stringify(editor.api.last.messages[0]);
    for (const text of [path('app'), path('lib'), 'Mind the haystack.']) assert.ok(opening.includes(text), text);
  });

  it('shows a diff without taking the focus, and a denied edit reaches no file with auto-save on', async () => {
    const results = await begin(replace('main.txt', 'two', 'rejected'));
    await editor.button('Open diff').click();
    await shown('rejected').waitFor();
    assert.match(await editor.page.evaluate(() => document.activeElement.className), /webview/);
    await editor.screenshot('diff of a pending edit');
    await editor.button('Deny').click();
    assert.match((await results())[0], /denied/);
    assert.equal(read('app/main.txt'), 'one\ntwo\n');
  });

  it('leaves typing in the composer while an edit finishes', async () => {
    const results = await begin(replace('main.txt', 'two', 'three'));
    await editor.button('Allow once').click();
    await editor.composer.click();
    await editor.page.keyboard.type('before ');
    await results();
    await editor.page.keyboard.type('after');
    assert.equal(await editor.composer.inputValue(), 'before after');
    assert.equal(read('app/main.txt'), 'one\nthree\n');
  });

  it('keeps what the user types while an edit waits, and so does an undo after a reload', async () => {
    await editor.setSettings({ 'files.autoSave': 'off' });
    const results = await begin(replace('notes.txt', 'beta', 'gamma'));
    await editor.button('Allow once').waitFor();
    await openFile(editor, 'notes.txt');
    await editor.page.keyboard.insertText('mine ');
    await shown('mine').waitFor();
    await editor.button('Allow once').click();
    assert.match((await results())[0], /NOT saved.*are kept/);
    await editor.runCommand('File: Save');
    await editor.until(() => read('app/notes.txt') === 'mine alpha\ngamma\n');

    await editor.reload();
    await editor.runCommand('Patchbay: Undo Last Edits');
    await editor.see('shell commands and other tools are not covered');
    assert.equal(read('app/notes.txt'), 'mine alpha\nbeta\n');
    await editor.screenshot('undo');
  });

  it('opens and clears memory', async () => {
    const note = { command: 'create', path: '/memories/style.md', file_text: 'Prefers tabs.' };
    const results = await begin(search('memory'), call('memory', note));
    await editor.button('Allow once').click();
    await results();
    await editor.runCommand('Patchbay: Open Memory');
    await shown('tabs').waitFor();
    await editor.runCommand('Patchbay: Clear Memory');
    await editor.page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
    assert.deepEqual(await (await begin(call('memory', { command: 'view', path: '/memories' })))(), [
      'There are no notes in /memories.',
    ]);
    assert.match(JSON.stringify(editor.api.last.messages), /holds notes.*Memory is now empty/);
  });

  it('takes absolute paths, and asks, in a window with no folder', async () => {
    await Promise.all([editor.page.waitForEvent('domcontentloaded'), editor.runCommand('Workspaces: Close Workspace')]);
    await editor.openChat();
    const results = await begin([view('main.txt'), call('search_files', {}), create(path('loose.txt'), 'x')]);
    await editor.button('Allow once').click();
    const expected = [/No folder is open/, /No folder is open/, /^Created/];
    (await results()).forEach((text, i) => assert.match(text, expected[i]));
    assert.equal(read('loose.txt'), 'x');
  });
});
