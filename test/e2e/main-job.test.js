import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { useEditor } from '../support/editor/index.js';
import { call, extendsRequest, resultsIn, say, search } from '../support/fake-api/index.js';
import { DIALECTS } from '../support/host.js';
import { everythingServer, filesystemServer, memoryServer } from '../support/servers.js';

for (const dialect of DIALECTS) {
  describe(`the main job in the editor (${dialect})`, () => {
    const editor = useEditor({
      dialect,
      settings: ({ workspace, home }) => ({
        'patchbay.mcpServers': {
          everything: everythingServer(),
          files: filesystemServer(workspace),
          memory: memoryServer(join(home, 'memory.jsonl')),
        },
      }),
    });
    beforeEach(() => editor.newChat());

    /** Gets as far as the card that asks whether to write the file, and returns the file's path. */
    async function askToWrite(name) {
      const path = join(editor.workspace, name);
      editor.api.script(search('write a file'), call('files__write_file', { path, content: 'Buy oat milk' }));
      await editor.send('Remind me of the shopping');
      await editor.button('Allow once').waitFor();
      return path;
    }

    async function assertChatContinues() {
      const before = editor.api.last;
      editor.api.script('Still with you.');
      await editor.send('Are you there?');
      await editor.see('Still with you.');
      assert.ok(extendsRequest(before, editor.api.last));
    }

    it('searches, asks, runs the tool on the real server and answers', async () => {
      const path = await askToWrite('note.txt');
      for (const text of ['write_file', path, 'Buy oat milk']) await editor.see(text);
      await editor.screenshot(`approval-${dialect}`);
      assert.doesNotMatch(JSON.stringify(editor.api.requests[0].body.tools), /files__write_file/);
      assert.equal(existsSync(path), false);

      editor.api.script('The note is **written**.');
      await editor.button('Allow once').click();
      await editor.see('The note is written.');
      assert.equal(readFileSync(path, 'utf8'), 'Buy oat milk');
      assert.match(resultsIn(editor.api.last)[0].text, /Successfully wrote/);
      assert.ok(editor.api.requests.at(-1).usage.cache_read_input_tokens > 0);
    });

    it('needs no search when the first message points to the tool', async () => {
      editor.api.script(call('everything__get-sum', { a: 1200, b: 34 }));
      await editor.send('Use #get-sum on 1200 and 34');
      await editor.button('Allow once').click();
      await editor.see('Done.');
      assert.match(JSON.stringify(editor.api.requests[0].body.tools), /everything__get-sum/);
      assert.match(resultsIn(editor.api.last)[0].text, /1234/);
    });

    it('asks again after Allow once, and for each server', async () => {
      const entities = [{ name: 'Patchbay', entityType: 'project', observations: [] }];
      const sum = (a, b) => call('everything__get-sum', { a, b });
      editor.api.script(
        search('get-sum', 'create_entities'),
        sum(1200, 34),
        sum(5600, 78),
        call('memory__create_entities', { entities }),
        'All three ran.',
      );
      await editor.send('Add up and remember');
      for (const argument of ['1200', '5600', 'entityType']) {
        await editor.see(argument);
        await editor.button('Allow once').click();
      }
      await editor.see('All three ran.');
      assert.match(JSON.stringify(editor.api.last.messages), /is 1234.*is 5678/);
      assert.match(readFileSync(join(editor.home, 'memory.jsonl'), 'utf8'), /Patchbay/);
    });

    it('tells Claude why a call was denied, and continues', async () => {
      const path = await askToWrite('denied.txt');
      editor.api.script('I will leave it.');
      await editor.panel.getByRole('textbox', { name: /reason/i }).fill('Not in this folder');
      await editor.button('Deny').click();
      await editor.see('I will leave it.');
      const [result] = resultsIn(editor.api.last);
      assert.equal(result.is_error, true);
      assert.match(result.text, /Not in this folder/);
      await assertChatContinues();
      assert.equal(existsSync(path), false);
    });

    it('shows an answer while it streams, and continues after Stop', async () => {
      const content = [say('Once upon a time there was a long story. '.repeat(20))];
      editor.api.script({ content, thinking: false, fault: 'stall', after: 6 });
      await editor.send('Tell a story');
      await editor.see('Once');
      await editor.button('Stop').click();
      await editor.idle();
      await assertChatContinues();
    });

    it('withdraws the card on Stop, and continues', async () => {
      const path = await askToWrite('stopped.txt');
      await editor.button('Stop').click();
      await editor.button('Allow once').waitFor({ state: 'hidden' });
      await assertChatContinues();
      assert.equal(existsSync(path), false);
    });

    it('keeps the chat across a reload, and never runs a call that was waiting', async () => {
      editor.api.script('Noted: teal.');
      await editor.send('My colour is teal');
      await editor.see('Noted: teal.');
      const path = await askToWrite('pending.txt');
      await editor.reload();
      for (const text of ['My colour is teal', 'Noted: teal.', 'write_file']) await editor.see(text);
      await assertChatContinues();
      await editor.screenshot(`reloaded-${dialect}`);
      assert.equal(resultsIn(editor.api.last)[0].is_error, true);
      assert.equal(existsSync(path), false);
    });
  });
}
