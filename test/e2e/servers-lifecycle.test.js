import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { demo } from '../support/demo.js';
import { useEditor } from '../support/editor/index.js';
import { ServersView } from '../support/editor/servers-view.js';
import { call } from '../support/fake-api/index.js';
import { converse } from '../support/panel/index.js';
import { scratchFolder } from '../support/scratch.js';

describe("servers' processes in the installed extension", () => {
  const fuse = join(scratchFolder(), 'fuse');
  const demos = [demo({ stubborn: true }), demo({ fuse }), ...Array.from({ length: 7 }, () => demo())];
  const [stubborn, brittle] = demos;
  const editor = useEditor({
    viewport: { width: 1280, height: 1100 },
    settings: {
      'patchbay.mcpServers': Object.fromEntries(demos.map(({ entry }, i) => [`s${i}`, entry])),
      'patchbay.permissions': { allow: ['*/*'] },
    },
  });
  const view = new ServersView(editor);
  const running = () => demos.flatMap(({ alive }) => alive()).length;
  const starts = () => demos.map(({ count }) => count('start')).join('');

  it('of nine with a warm cache, none runs before the first call and one after', async () => {
    await view.open();
    for (const i of demos.keys()) await view.reaches(`s${i}`, 'idle');
    await editor.until(() => running() === 0);
    await editor.reload();
    await converse(editor, 'Hello', 'Hello to you.');
    assert.deepEqual([starts(), running()], ['111111111', 0]);
    await converse(editor, 'Ask the first', call('s0__echo'), 'Asked.');
    assert.deepEqual([starts(), running()], ['211111111', 1]);
  });

  it('one that keeps crashing is given up on after four restarts', async () => {
    await converse(editor, 'Ask the second', call('s1__echo'), 'Asked.');
    writeFileSync(fuse, '');
    await converse(editor, 'Break it', call('s1__crash'), 'It broke.');
    await editor.until(() => brittle.count('start') === 2 + 4);
    await view.reaches('s1', 'failed');
  });

  it('none outlives an extension host that is killed', async () => {
    assert.equal(stubborn.alive().length, 1);
    process.kill(stubborn.parent(), 'SIGKILL');
    await editor.until(() => running() === 0);
  });
});
