import assert from 'node:assert/strict';
import { once } from 'node:events';
import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { watchFiles } from '../../src/mcp/watch-files.ts';
import { writeFiles } from '../support/editor/profile.js';
import { scratchFolder, until } from '../support/scratch.js';

describe("watching a server's source", () => {
  let folder, watcher;
  const heard = new Set();
  const write = (names, text) => writeFiles(folder, Object.fromEntries(names.map((name) => [name, text])));

  function watch(path, glob) {
    watcher = watchFiles({ path: join(folder, path), glob }, (name) => heard.add(name));
    return once(watcher, 'ready');
  }

  /** Does `act` until all of `names` have been heard of, since changes in quick succession count as one. */
  async function hears(names, act) {
    heard.clear();
    await until(() => {
      act(String(Math.random()));
      return names.every((name) => heard.has(name));
    });
    assert.deepEqual(heard, new Set(names));
  }

  beforeEach(() => void (folder = scratchFolder()));
  afterEach(() => watcher.close());

  it('sees edits in folders that were made together with their parents', async () => {
    await watch('.');
    const names = Array.from({ length: 50 }, (_, i) => `project-${i}/src/server.ts`);
    await hears(names, (text) => write(names, text));
    await hears(names, (text) => write(names, text));
  });

  it('sees a folder that takes the place of the last', async () => {
    write(['dist/lib/index.js', 'next/lib/index.js'], 'old');
    write(['next/lib/index.js'], 'newer');
    await watch('dist');
    heard.clear();
    renameSync(join(folder, 'dist'), join(folder, 'last'));
    renameSync(join(folder, 'next'), join(folder, 'dist'));
    await until(() => heard.has('lib/index.js'));
    await until(() => {
      write(['dist/lib/more.js'], String(Math.random()));
      return heard.has('lib/more.js');
    });
  });

  for (const glob of ['**', '*/*.js'])
    it(`sees a folder that is built later, and built anew (${glob})`, async () => {
      await watch('out/dist', glob);
      const build = (text) => write(['out/dist/lib/index.js'], text);
      await hears(['lib/index.js'], build);
      await hears(['lib/index.js'], () => rmSync(join(folder, 'out/dist'), { recursive: true, force: true }));
      await hears(['lib/index.js'], build);
    });

  it('sees a file that is saved by renaming, and not its neighbours', async () => {
    write(['server.py'], 'old');
    await watch('server.py');
    const save = (text) => {
      write(['notes.txt', 'new'], text);
      renameSync(join(folder, 'new'), join(folder, 'server.py'));
    };
    await hears(['server.py'], save);
    await hears(['server.py'], save);
  });

  for (const [glob, names] of Object.entries({
    '*.py': ['.a.py', 'b.py'],
    '*/*.py': ['lib/c.py'],
    '**': ['.a.py', 'b.py', 'lib/c.py', 'notes.txt'],
  })) {
    it(`keeps to ${glob} behind a link, without what a run leaves behind`, async () => {
      const files = ['node_modules/d.py', '.venv/e.py', 'run.log', 'notes.txt', '.a.py', 'b.py', 'lib/c.py'];
      const edit = (text) =>
        write(
          files.map((name) => `real/${name}`),
          text,
        );
      edit('old');
      symlinkSync('real', join(folder, 'link'));
      await watch('link', glob);
      await hears(names, edit);
    });
  }
});
