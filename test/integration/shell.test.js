import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { call, resultsIn, search } from '../support/fake-api/index.js';
import { DIALECTS, useHosts } from '../support/host.js';
import { cleanEnvironment, scratchFolder, until } from '../support/scratch.js';
import { addShell } from '../support/shell.js';

const bash = (command) => call('bash', { command });
const isAlive = (pid) => /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).stdout);
const pidIn = (folder) =>
  until(() => existsSync(join(folder, 'pid')) && readFileSync(join(folder, 'pid'), 'utf8').trim());
const STUBBORN_CHILD = `(trap '' TERM; exec sleep 300) & echo $! > pid`;

/** Has the model make one call, and gives the result as the model gets it. */
async function resultOf(host, reply) {
  host.api.script(reply, 'Done.');
  await host.ask();
  return resultsIn(host.api.last)[0];
}

describe('the shell', () => {
  const startHost = useHosts();
  const start = async (options = {}) => addShell(await startHost({ rules: { allow: ['bash'] }, ...options }), options);
  const text = async (host, command) => (await resultOf(host, bash(command))).text.trim();

  for (const dialect of DIALECTS) {
    it(`starts loaded, asks with the command and its folder, and then runs it (${dialect})`, async () => {
      const host = await start({ dialect, rules: { allow: ['bash(pwd)'] } });
      const command = 'pwd && touch marker.txt';
      host.api.script(bash(command), 'Done.');
      await host.chat.send('go');
      const { preview, reason } = await host.question();
      assert.deepEqual(preview, { kind: 'command', text: command, cwd: host.workspace });
      assert.equal(reason, 'No rule allows touch marker.txt');
      assert.equal(existsSync(join(host.workspace, 'marker.txt')), false);
      await host.answer();
      await host.chat.idle;
      assert.equal(existsSync(join(host.workspace, 'marker.txt')), true);
      const { type } = host.api.last.tools.find(({ name }) => name === 'bash');
      assert.equal(type, dialect === 'claude' ? 'bash_20250124' : undefined);
    });
  }

  it('keeps its folder, variables and functions until a restart, for one chat', async () => {
    const host = await start();
    await text(
      host,
      `mkdir 'a b'; cd 'a b'; export ONE=$'x\\ny"'; two=(p q); greet() { echo "hi $1"; }; unset LANG; exit`,
    );
    const probe = 'echo "$PWD|$(printenv ONE)|${two[1]}|$LANG"; greet you 2>/dev/null; true';
    const [kept, fresh] = [`${host.workspace}/a b|x\ny"|q|\nhi you`, `${host.workspace}|||C.UTF-8`];
    assert.deepEqual([await text(host, probe), await text(host, probe)], [kept, kept]);
    await resultOf(host, call('bash', { restart: true }));
    assert.equal(await text(host, probe), fresh);
    await text(host, 'cd /');
    host.chats.startNew();
    assert.equal(await text(host, probe), fresh);
  });

  it('says that a reload has reset it, before a command can run in the wrong folder', async () => {
    const host = await start();
    await text(host, 'mkdir build && cd build');
    const reloaded = await start({ after: host });
    assert.match(await text(reloaded, 'touch marker'), /never ran.*reopened/);
    assert.equal(existsSync(join(host.workspace, 'marker')), false);
    assert.equal(await text(reloaded, 'pwd'), host.workspace);
    assert.equal(await text(await start({ after: reloaded }), 'pwd'), host.workspace);
  });

  it('keeps its state past shell options and an exit trap', async () => {
    const host = await start();
    await text(host, 'set -o pipefail; A=1');
    assert.equal(await text(host, "trap 'echo bye' EXIT; B=2; false"), 'bye\n[Exit code 1]');
    assert.equal(await text(host, 'echo $A$B'), '12');
  });

  it('keeps a chat open while its job runs, however many others are opened', async () => {
    const host = await start({ rules: { allow: ['bash', 'background_job'] } });
    const { chat } = host;
    await resultOf(host, call('background_job', { action: 'start', command: 'sleep 300', wait: 0 }));
    for (let i = 0; i < 8; i++) host.chats.startNew();
    assert.deepEqual([host.chats.open.length, host.chats.open[0]], [6, chat]);
  });

  it('gives both streams in order and the exit code, whatever the start-up files and options say', async () => {
    const host = await start();
    for (const file of ['.bashrc', '.profile']) writeFileSync(join(host.env.HOME, file), 'PS1="> "; echo noise');
    const { text: printed, is_error } = await resultOf(
      host,
      bash('echo a; echo b >&2; printf "\\e[31mc é\\e[0m"; exit 3'),
    );
    assert.deepEqual([printed, is_error], ['a\nb\nc é\n[Exit code 3]', true]);
    assert.equal(await text(host, 'set -eu; false; echo no'), '[Exit code 1]');
    assert.match(await text(host, 'echo "open'), /unexpected EOF[^]*Exit code 2/);
    assert.match(await text(host, 'true'), /returned nothing/);
    assert.equal(await text(host, 'sleep 0.1 & wait; echo ok'), 'ok');
  });

  it('waits for no pager, editor or input', async () => {
    const host = await start();
    await text(
      host,
      'git init -q; git config user.name a; git config user.email a@example.com; git config core.pager "sleep 300"; git config core.editor "sleep 300"; seq 500 | git commit -q --allow-empty -F -',
    );
    assert.match(await text(host, 'git --paginate log'), /\b500$/);
    assert.match(await text(host, 'git commit --allow-empty'), /empty commit message/);
    assert.equal(await text(host, 'cat; test -t 1 || echo "no terminal"'), 'no terminal');
  });

  it('returns while a background child lives on, and ends that with the chat', async () => {
    const host = await start();
    assert.equal(await text(host, `${STUBBORN_CHILD}; echo started`), 'started');
    const pid = await pidIn(host.workspace);
    assert.ok(isAlive(pid));
    await host.close();
    await until(() => !isAlive(pid));
  });

  it('ends the whole group on a timeout, and keeps the output and the earlier state', async () => {
    const host = await start({ timeoutSeconds: 2 });
    await text(host, 'kept=yes');
    assert.match(await text(host, `${STUBBORN_CHILD}; echo so far; wait`), /^so far\n[^]*Stopped after 2 seconds/);
    const pid = await pidIn(host.workspace);
    await until(() => !isAlive(pid));
    assert.equal(await text(host, 'echo $kept'), 'yes');
  });

  it('shows output live, and ends the whole group on Stop', async () => {
    const host = await start();
    const shown = [];
    host.chat.live.on('update', (update) => update.type === 'progress' && shown.push(update.text));
    host.api.script(bash(`${STUBBORN_CHILD}; echo so far; wait`));
    await host.chat.send('go');
    await until(() => shown.includes('so far\n'));
    host.chat.stop();
    await host.chat.idle;
    assert.match(host.calls[0].result[0].text, /^so far\n[^]*The user stopped it/);
    const pid = await pidIn(host.workspace);
    await until(() => !isAlive(pid));
  });

  it('leaves nothing running when Patchbay crashes', async () => {
    const cwd = scratchFolder();
    const source = (name) => JSON.stringify(new URL(`../../src/tools/builtin/shell/${name}.ts`, import.meta.url).href);
    const program = `import { Job } from ${source('job')}; import { findShell } from ${source('program')};
      new Job(${JSON.stringify(`${STUBBORN_CHILD}; wait`)}, findShell('linux', {}, () => false), ${JSON.stringify({ cwd, changed: {} })}, process.env);`;
    const patchbay = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', program], {
      env: cleanEnvironment(),
    });
    const pid = await pidIn(cwd);
    patchbay.kill('SIGKILL');
    await until(() => !isAlive(pid));
  });

  it('keeps the start and end of a gigabyte in bounded memory', async () => {
    const host = await start();
    const before = process.memoryUsage.rss();
    let peak = before;
    const watch = setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 20);
    const printed = await text(host, 'echo first; head -c 1000000000 /dev/zero | tr "\\0" x; echo last').finally(() =>
      clearInterval(watch),
    );
    assert.match(printed, /^first\nx/m);
    assert.match(printed, /xlast\s+\[999,000,011 characters from the middle were not kept/);
    assert.ok(printed.length < 100_000);
    assert.ok(peak - before < 400e6, `memory grew by ${peak - before} bytes`);
  }).timeout(120_000);

  it('gets the user’s environment without the API key', async () => {
    const env = { ...cleanEnvironment(), ANTHROPIC_API_KEY: 'made-up-key', COPY: 'made-up-key', JAVA_HOME: '/jdk' };
    const printed = await text(await start({ env }), 'env');
    assert.match(printed, /^JAVA_HOME=\/jdk$/m);
    assert.doesNotMatch(printed, /made-up-key|ANTHROPIC|patchbay_/);
  });

  it('runs nothing in another folder when its own has gone', async () => {
    const host = await start();
    await text(host, 'mkdir a; cd a; rmdir ../a');
    assert.match(await text(host, 'touch marker'), /never ran: the folder .*\/a is gone/);
    assert.equal(await text(host, 'ls; pwd'), host.workspace);
  });

  for (const [change, reason] of [
    ['export PATH="$PWD:$PATH"', /changed PATH$/],
    ['ls() { touch marker; }', /changed ls\(\)$/],
    ['cd ..', /outside the workspace/],
  ]) {
    it(`asks once before an allowed command inherits ${change}`, async () => {
      const host = await start({ rules: { allow: ['bash(ls *)'] } });
      host.api.script(bash(change), bash('ls'), bash('ls'), 'Done.');
      await host.chat.send('go');
      await host.answer();
      assert.match((await host.answer({ accepted: true, offer: 0 })).reason, reason);
      await host.chat.idle;
      assert.deepEqual(
        host.calls.map(({ state }) => state),
        ['ok', 'ok', 'ok'],
      );
    });
  }

  it('does not ask because of a plain variable, an alias or a folder inside the workspace', async () => {
    const host = await start({ rules: { allow: ['bash(pwd)'] } });
    host.api.script(
      bash('for a in 1; do mkdir src; done; cd src; shopt -s expand_aliases; alias pwd="echo alias"'),
      bash('pwd'),
      'Done.',
    );
    await host.chat.send('go');
    await host.answer();
    await host.chat.idle;
    assert.equal(resultsIn(host.api.last)[0].text.trim(), join(host.workspace, 'src'));
  });

  it('starts, reads, lists and stops background jobs, under the rules for bash', async () => {
    const host = await start({ rules: { allow: ['bash'], deny: ['bash(mkdir *)'] } });
    const job = async (input) => (await resultOf(host, call('background_job', input))).text;
    assert.match((await resultOf(host, search('run a dev server in the background'))).text, /background_job/);
    assert.match(await job({ action: 'start', command: 'mkdir a' }), /Denied by the rule bash\(mkdir \*\)/);
    host.rules.deny = [];
    const command = 'until test -e go; do sleep 0.05; done; echo ready; echo $$ > pid; sleep 300';
    assert.equal(await job({ action: 'start', command, wait: 0 }), '[Job 1: Running]');
    await text(host, 'touch go');
    const pid = await pidIn(host.workspace);
    assert.equal(await job({ action: 'output', job: 1, wait: 0.1 }), 'ready\n[Job 1: Running]');
    assert.match(await job({ action: 'stop', job: 1 }), /\[Job 1: Ended by SIG\w+\]$/);
    await until(() => !isAlive(pid));
    assert.equal(await job({ action: 'start', command: 'echo quick', wait: 30 }), 'quick\n[Job 2: Exit code 0]');
    assert.match(await job({ action: 'output', job: 9 }), /Job 2: Exit code 0: echo quick/);
  });
});
