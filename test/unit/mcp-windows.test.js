// Nothing here runs on Windows: these tests see what Patchbay would ask of it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { programEnvironment } from '../../src/processes/environment.ts';
import { cleanEnvironment, scratchFolder } from '../support/scratch.js';
import { fixtureServer } from '../support/servers.js';

describe('a server on Windows', () => {
  const folder = join(scratchFolder(), 'Demo Tools');
  before(() => {
    mkdirSync(folder);
    for (const name of ['npx.CMD', 'run.cmd', 'cmd.EXE']) writeFileSync(join(folder, name), '');
  });

  function runsOf(command, ...args) {
    const launch = JSON.stringify({ command, args, env: { PATH: folder }, cwd: folder });
    const env = { ...cleanEnvironment(), SYSTEMROOT: 'C:\\Windows', PATHEXT: '.EXE;.CMD' };
    const probe = ['--import', 'tsx', ...fixtureServer('as-windows', launch).args];
    return JSON.parse(execFileSync(process.execPath, probe, { env, encoding: 'utf8' }));
  }

  it('runs a launcher through cmd with each argument quoted, and has its whole tree ended', () => {
    const [launch, end] = runsOf('npx', 'C:\\My Notes', 'a&b');
    assert.deepEqual(launch, {
      command: 'cmd.exe',
      args: ['/d', '/e:on', '/v:off', '/s', '/c', `""${join(folder, 'npx.CMD')}" "C:\\My Notes" "a&b""`],
      detached: false,
      windowsHide: true,
    });
    assert.deepEqual(end, { command: 'C:\\Windows\\System32\\taskkill.exe', args: ['/pid', '4242', '/t', '/f'] });
  });

  it('may have a space in its path', () => {
    assert.match(runsOf(join(folder, 'run.cmd'))[0].args.at(-1), /^"".*Demo Tools.run\.cmd""$/);
  });

  it('keeps a `cmd /c` that its entry already has', () => {
    const [{ command, args }] = runsOf('cmd', '/c', 'npx', 'demo');
    assert.deepEqual([command, ...args], ['cmd', '/c', 'npx', 'demo']);
  });

  it('gets what Windows programs need, with names in any case taken as one', () => {
    const host = { Path: 'C:\\old', PathExt: '.CMD', ComSpec: 'cmd.exe', SystemRoot: 'C:\\Windows', Secret: 'x' };
    assert.deepEqual(programEnvironment(host, { path: 'C:\\new' }, 'win32'), {
      PATH: 'C:\\new',
      PATHEXT: '.CMD',
      COMSPEC: 'cmd.exe',
      SYSTEMROOT: 'C:\\Windows',
    });
  });
});
