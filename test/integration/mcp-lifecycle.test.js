import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { demo, progressOf, serverOf, useTool, withDemo } from '../support/demo.js';
import { useHosts } from '../support/host.js';
import { cleanEnvironment, scratchFolder, until } from '../support/scratch.js';

/** Behind a shell that stays, as a launcher does. */
const wrapped = ({ command, args }) => ({ command: 'sh', args: ['-c', '"$@"; true', 'sh', command, ...args] });

describe("a server's process", () => {
  const start = useHosts();

  it('may write other things to stdout, which are logged with one warning', async () => {
    const host = await withDemo(start, demo({ greeting: 'ready!\n\uFEFF' }).entry);
    const text = '{"level":"info","id":3}\n[]\n42\r\n';
    assert.equal((await useTool(host, 'print', { stream: 'stdout', text })).text, 'printed');
    await serverOf(host).refresh();
    const { log, state } = serverOf(host);
    assert.match(log.text, /ready!\n{"level":"info","id":3}\n\[\]\n42$/);
    assert.equal(log.text.match(/not MCP/g).length, 2, 'one for the listing, and one for the call');
    assert.equal(state.name, 'running');
  });

  it('may write 5 MB to stderr, of which the end is kept', async () => {
    const host = await withDemo(start, demo().entry);
    const { log } = serverOf(host);
    let passedOn = 0;
    log.on('line', () => passedOn++);
    const flood = { stream: 'stderr', text: `${'error '.repeat(8)}.\n`, times: 100_000 };
    assert.equal((await useTool(host, 'print', flood)).text, 'printed');
    await useTool(host, 'print', { stream: 'stderr', text: `the key is ${host.api.key}\n` });
    await until(() => log.text.endsWith('the key is [secret]'));
    assert.equal(log.text.split('\n').length, 500);
    assert.ok(passedOn < 50_000);
    assert.equal(serverOf(host).state.name, 'running');
  });

  it('comes back after a crash, and the call that it was on fails and is not sent again', async () => {
    const { entry, count } = demo();
    const host = await withDemo(start, entry);
    const { text, is_error } = await useTool(host, 'crash');
    assert.match(text, /exited with code 7.*out of luck.*may have taken effect/s);
    assert.ok(is_error);
    await until(() => serverOf(host).state.name === 'running');
    assert.equal((await useTool(host, 'echo')).text, '{}');
    assert.deepEqual([count('crash'), count('start'), count('tools/list')], [1, 3, 3]);
  });

  it('is given up on after four restarts, until it is needed again', async () => {
    const fuse = join(scratchFolder(), 'fuse');
    const { entry, count } = demo({ fuse });
    const host = await withDemo(start, entry);
    const server = serverOf(host);
    await server.start();
    writeFileSync(fuse, '');
    await useTool(host, 'crash');
    await until(() => server.state.name === 'failed', 80_000);
    assert.equal(count('start'), 2 + 4);
    rmSync(fuse);
    assert.equal((await useTool(host, 'echo')).text, '{}');
  }).timeout(120_000);

  it('is left alone when its entry is saved again or gets other options, even during a call', async () => {
    const { entry, count, alive } = demo();
    const host = await withDemo(start, entry);
    const progress = progressOf(host);
    const result = useTool(host, 'work', { steps: 10, stepMs: 50 });
    await until(() => progress.length);
    for (let timeout = 100; timeout < 105; timeout++)
      host.setServers({ demo: { timeout, disabledTools: ['echo'], args: [...entry.args], command: entry.command } });
    assert.equal((await result).text, '"worked"');
    assert.deepEqual([count('start'), host.catalogue.get('demo__echo')], [2, undefined]);

    const [old] = alive();
    host.setServers({ demo: { ...entry, env: { MODE: 'new' } } });
    await until(() => count('start') === 3);
    assert.ok(!alive().includes(old), 'the old one ends before the new one starts');
  });

  for (const [how, end] of Object.entries({
    'it is stopped': (host) => serverOf(host).stop(),
    'it is disabled': (host, entry) => host.setServers({ demo: { ...entry, disabled: true } }),
    'the window closes': (host) => host.close(),
  })) {
    it(`ends with all that it started when ${how}, even if that ignores signals`, async () => {
      const { entry, alive, count } = demo({ stubborn: true });
      const host = await withDemo(start, wrapped(entry));
      await serverOf(host).start();
      assert.equal(alive().length, 1);
      await end(host, wrapped(entry));
      await until(() => alive().length === 0);
      assert.equal(count('start'), 2);
    });
  }

  it('ends when it is removed while it starts', async () => {
    const { entry, alive } = demo({ stubborn: true, gate: join(scratchFolder(), 'never') });
    const host = await withDemo(start, wrapped(entry), { waitForServers: false });
    await until(() => alive().length === 1);
    host.setServers({});
    await until(() => alive().length === 0);
  });

  it('does not outlive an extension host that is killed', async () => {
    const { entry, alive } = demo({ stubborn: true });
    const program = new URL('../support/fixtures/window.js', import.meta.url);
    const options = { execArgv: ['--import', 'tsx'], env: { ...cleanEnvironment(), TMPDIR: scratchFolder() } };
    const window = fork(program, [scratchFolder(), JSON.stringify(wrapped(entry))], options);
    const [state] = await once(window, 'message');
    const running = alive();
    window.kill('SIGKILL');
    assert.deepEqual([state.name, running.length], ['running', 1]);
    await until(() => alive().length === 0);
  }).timeout(60_000);
});
