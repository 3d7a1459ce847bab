import assert from 'node:assert/strict';
import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mock } from 'node:test';
import { Records } from '../../src/storage/records.ts';
import { demo, serverOf, useTool, withDemo } from '../support/demo.js';
import { call } from '../support/fake-api/index.js';
import { useHosts } from '../support/host.js';
import { cleanEnvironment, scratchFolder, until } from '../support/scratch.js';

describe('starting a server', () => {
  const start = useHosts();
  const reasonOf = async (entry, options) => serverOf(await withDemo(start, entry, options)).state.reason;
  const reportOf = async (entry, options) =>
    JSON.parse((await useTool(await withDemo(start, entry, options), 'report')).text);

  it('waits for the first call: of nine with a warm cache, none runs before it and one after', async () => {
    const demos = Array.from({ length: 9 }, () => demo());
    const servers = Object.fromEntries(demos.map(({ entry }, i) => [`s${i}`, entry]));
    const running = () => demos.flatMap(({ alive }) => alive()).length;
    const starts = () => demos.map(({ count }) => count('start')).join('');
    const cold = await start({ servers, rules: { allow: ['s4/*'] } });
    await cold.registry.settled(60_000);
    assert.deepEqual([starts(), running()], ['111111111', 0]);

    const warm = await start({ after: cold });
    await warm.ask('Hello');
    assert.equal(warm.registry.servers.filter(({ tools }) => tools.length > 0).length, 9);
    assert.deepEqual([starts(), running()], ['111111111', 0]);

    warm.api.script(call('s4__echo'), call('s4__echo'));
    await warm.ask();
    assert.deepEqual([starts(), running()], ['111121111', 1]);
  }).timeout(90_000);

  it("finds its command on the editor's PATH, or names the folders that it searched", async () => {
    const folder = join(scratchFolder(), 'version manager');
    mkdirSync(folder);
    writeFileSync(join(folder, 'launch'), `#!/bin/sh\nexec "${process.execPath}" "$@"\n`);
    const entry = { ...demo().entry, command: 'launch' };
    const bare = cleanEnvironment();
    const env = { ...bare, PATH: `${folder}:${bare.PATH}` };
    assert.equal(
      await reasonOf(entry, { env: bare }),
      `The command "launch" was not found in PATH (${bare.PATH}). Install it, or give its full path in "command".`,
    );
    assert.match(await reasonOf(entry, { env }), /"launch" is not executable/);
    chmodSync(join(folder, 'launch'), 0o755);
    assert.equal((await reportOf(entry, { env })).env.PATH, env.PATH);
  });

  it("uses the entry's folder, and tells a missing folder from a missing command", async () => {
    const workspace = scratchFolder();
    const { entry } = demo();
    assert.equal((await reportOf(entry, { workspace })).cwd, workspace);
    assert.match(await reasonOf({ ...entry, cwd: 'sub' }, { workspace }), /Its folder .*\/sub does not exist/);
    mkdirSync(join(workspace, 'sub'));
    assert.equal((await reportOf({ ...entry, cwd: 'sub' }, { workspace })).cwd, join(workspace, 'sub'));
  });

  it("gives it the essentials and the entry's variables, and no key of the editor's", async () => {
    const base = { ...cleanEnvironment(), no_proxy: 'localhost', SSL_CERT_DIR: '/certificates' };
    const env = { ...base, ANTHROPIC_API_KEY: 'made-up', OTHER_TOKEN: 'made-up' };
    const report = await reportOf({ ...demo().entry, env: { MODE: 'demo' } }, { env });
    assert.deepEqual(report.env, { ...base, MODE: 'demo' });
  });

  it("lets it take longer than a call's timeout, while the chat goes on", async () => {
    const gate = join(scratchFolder(), 'gate');
    const [slow, healthy] = [demo({ gate }), demo()];
    const servers = { slow: { ...slow.entry, timeout: 0.001 }, demo: healthy.entry };
    const host = await start({ servers, rules: { allow: ['demo/*'] }, waitForServers: false });
    await until(() => host.catalogue.get('demo__echo'));
    assert.equal((await useTool(host, 'echo', { a: 1 })).text, '{"a":1}');
    assert.deepEqual(host.registry.absent(), [{ server: 'slow', state: 'starting' }]);
    writeFileSync(gate, '');
    await until(() => host.catalogue.get('slow__echo'));
  });

  it('gives up after two minutes of silence, and ends the process', async () => {
    const silent = demo({ gate: join(scratchFolder(), 'never') });
    const { mock: timers } = mock.method(globalThis, 'setTimeout');
    const host = await withDemo(start, silent.entry, { waitForServers: false });
    await until(() => silent.alive().length).finally(() => timers.restore());
    const [expire] = timers.calls.find(({ arguments: [, ms] }) => ms === 120_000).arguments;
    expire();
    assert.match(await until(() => serverOf(host).state.reason), /did not finish starting.*120 s.*"timeout"/);
    assert.deepEqual(silent.alive(), []);
  });

  for (const onProbe of ['exit', 'ignore', 'refuse']) {
    it(`spares an older one the newer probe, and falls back if it must send it (${onProbe})`, async () => {
      const { entry, count } = demo({ onProbe });
      const first = await withDemo(start, entry);
      assert.deepEqual([count('start'), count('probe')], [1, 0]);

      // As if the server had been newer when it last ran.
      const cache = new Records(join(first.storage, 'listings'));
      for (const [key, listing] of cache.entries()) cache.set(key, { ...listing, era: 'modern' });
      const host = await start({ after: first });
      assert.equal((await useTool(host, 'echo')).text, '{}');
      await serverOf(host).restart();
      assert.deepEqual([serverOf(host).state.name, count('probe')], ['running', 1]);
    }).timeout(60_000);
  }
});
