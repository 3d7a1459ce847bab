import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { call, resultsIn, search } from '../support/fake-api/index.js';
import { DIALECTS, useHosts } from '../support/host.js';
import { scratchFolder } from '../support/scratch.js';
import { everythingServer, filesystemServer, memoryServer } from '../support/servers.js';

for (const dialect of DIALECTS) {
  describe(`the main job (${dialect})`, () => {
    const start = useHosts();

    it('finds a tool among real servers, asks, runs it and answers', async () => {
      const workspace = scratchFolder();
      const path = join(workspace, 'note.txt');
      const servers = {
        everything: everythingServer(),
        files: filesystemServer(workspace),
        memory: memoryServer(join(workspace, 'memory')),
      };
      const host = await start({ dialect, workspace, servers });
      host.api.script(search('write a file'), call('files__write_file', { path, content: 'hello' }), 'Written.');

      await host.chat.send('Write a note');
      const question = await host.question();
      assert.deepEqual(
        [question.server, question.tool, question.input],
        ['files', 'write_file', { path, content: 'hello' }],
      );
      assert.match(resultsIn(host.api.last)[0].text, /files__write_file/);
      assert.equal(existsSync(path), false);

      await host.answer();
      await host.chat.idle;
      assert.equal(readFileSync(path, 'utf8'), 'hello');
      assert.deepEqual(host.items.at(-1), { kind: 'text', text: 'Written.' });
      host.assertEachRequestExtendsTheLast();
      assert.ok(host.api.requests.at(-1).usage.cache_read_input_tokens > 0);
    });
  });
}
