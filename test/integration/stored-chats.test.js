// The sample was written by the first release. It must never be regenerated: add one for each new format.
import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ResultStore } from '../../src/tools/results/store.ts';
import { useHosts } from '../support/host.js';
import { lastSent } from '../support/probes.js';
import { scratchFolder } from '../support/scratch.js';

describe('a chat stored in format 1', () => {
  const start = useHosts();

  it('opens whole and goes on', async () => {
    const storage = scratchFolder();
    cpSync('test/fixtures/stored/chats-1', storage, { recursive: true });
    const host = await start({ storage });
    const { id, blobs, folder } = host.chat.conversation;
    const expected = readFileSync(join(storage, 'transcript.json'), 'utf8');

    assert.deepEqual(JSON.parse(JSON.stringify(host.items)), JSON.parse(expected));
    assert.deepEqual([await host.chats.title(id), host.chats.draft(id)], ['Shopping', 'And tomorrow?']);
    assert.ok(blobs.get(/"blob": "(\w+)"/.exec(expected)[1]).length > 0);
    assert.equal(new ResultStore(folder).get(/\br[0-9a-f]{10}\b/.exec(expected)[0]), 'row\n'.repeat(300));

    await host.ask();
    assert.equal(host.items.at(-1).text, 'Done.');
    assert.match(lastSent(host), /found nothing.*Buy oat milk.*Keep it.*Première réponse 😀/);
  });
});
