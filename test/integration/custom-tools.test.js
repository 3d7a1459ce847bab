import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { addCustomTools, entry } from '../support/custom-tools.js';
import { writeFiles } from '../support/editor/profile.js';
import { call, search } from '../support/fake-api/index.js';
import { DIALECTS, useHosts } from '../support/host.js';
import { until } from '../support/scratch.js';

const node = (code, ...words) => [process.execPath, '-e', code, '--', ...words];
const says = (name, text, rest) => entry(name, [], { command: ['echo', text], ...rest });
const SECRET = 'made-up-secret-value';

describe('custom tools', () => {
  const startHost = useHosts();
  const start = async (settings, options) =>
    addCustomTools(await startHost({ rules: { allow: ['*'] }, ...options }), settings);
  const names = (host) => host.library.tools().map(({ name }) => name);

  for (const dialect of DIALECTS) {
    it(`asks with the exact command, and runs it with its arguments as data (${dialect})`, async () => {
      const report = `console.log(JSON.stringify([process.argv.slice(1), process.cwd(), fs.readFileSync(0, 'utf8')]))`;
      const tool = entry('report', ['text'], { command: node(report, '${arg:text}') });
      const host = await start({ user: [tool] }, { dialect, rules: {} });
      const text = 'a b; $(touch made) ${env:HOME}';
      const [[result], { preview }] = await Promise.all([
        host.run(search('report'), call('report', { text })),
        host.answer(),
      ]);
      assert.deepEqual(JSON.parse(result.text), [[text], host.workspace, JSON.stringify({ text })]);
      assert.ok(preview.text.endsWith(` -- '${text}'`), preview.text);
      host.assertEachRequestExtendsTheLast();
    });

    it(`gives the API the options that it takes, within its limits (${dialect})`, async () => {
      const marked = ['a', 'b', 'c'].map((name) => says(name, '', { cache_control: { type: 'ephemeral' } }));
      const strict = Array.from({ length: 21 }, (_, i) => ({
        ...says(`strict${i}`, '', { strict: true, defer_loading: false }),
        input_schema: undefined,
      }));
      const shown = entry('shown', ['a'], {
        command: ['true'],
        input_examples: [{ a: 'EXAMPLE' }],
        defer_loading: false,
      });
      const host = await start({ user: [...marked, ...strict, shown, says('deferred', '')] }, { dialect });
      await host.run();
      const { tools } = host.api.last;
      assert.ok(!tools.some(({ name }) => name === 'deferred'));
      assert.match(JSON.stringify(tools.find(({ name }) => name === 'shown')), /EXAMPLE/);
      assert.equal(tools.filter((tool) => tool.strict).length, dialect === 'claude' ? 20 : 0);
      assert.deepEqual(
        tools.slice(0, 3).map(({ cache_control }) => Boolean(cache_control)),
        [dialect === 'claude', false, false],
      );
      assert.deepEqual(
        host.library.complaints.map(({ subject }) => subject),
        ['strict20 is not strict'],
      );
    });
  }

  it('stops only a bad entry, and says why', async () => {
    const host = await start({
      user: [7, says('good', 'Good.'), says('good', 'Again.'), { ...says('bad'), command: 'ls -l' }],
      workspace: {},
    });
    assert.equal((await host.run(call('good')))[0].text.trim(), 'Good.');
    assert.match(
      host.library.complaints.map(({ subject, text }) => `${subject}: ${text}`).join('\n'),
      /^Your custom tool number 1 is off: .*object.*\n.*good is off: An earlier.*\n.*bad is off: "command" must be a list.*\nThe workspace's.*must be a list\.$/,
    );
  });

  it('reports an exit code, a missing program and a missing folder', async () => {
    const host = await start({
      user: [
        entry('fails', [], { command: node('console.error("No."); process.exit(3)') }),
        entry('missing', [], { command: ['no-such-program'] }),
        says('lost', '', { cwd: 'gone' }),
      ],
    });
    const results = await host.run(['fails', 'missing', 'lost'].map((name) => call(name)));
    assert.ok(results.every((result) => result.is_error));
    assert.equal(results[0].text, 'No.\n[Exit code 3]');
    assert.match(results[1].text, /"no-such-program" was not found/);
    assert.match(results[2].text, /gone does not exist/);
  });

  it('keeps both ends of a flood of output', async () => {
    const flood = node('console.log("FIRST" + "x".repeat(3e7) + "LAST")');
    const host = await start({ user: [entry('flood', [], { command: flood })] });
    const [{ text }] = await host.run(call('flood'));
    assert.ok(text.length < 60_000);
    assert.match(text, /FIRST.*LAST.*were not kept/s);
  });

  for (const ending of ['its timeout', 'Stop']) {
    it(`ends a program and its children at ${ending}, even if they ignore the signal`, async () => {
      const script = 'trap "" TERM; sleep 600 & echo So far; echo $! > pid; wait';
      const timeout = ending === 'Stop' ? 600 : 3;
      const host = await start({ user: [entry('slow', [], { command: ['sh', '-c', script], timeout })] });
      const turn = host.run(call('slow'));
      const file = join(host.workspace, 'pid');
      const pid = await until(() => existsSync(file) && Number(readFileSync(file, 'utf8')));
      if (ending === 'Stop') await host.chat.stop();
      const [result] = await turn;
      if (ending === 'Stop') assert.equal(host.calls[0].state, 'stopped');
      else assert.match(result.text, /^So far\n\[It was stopped after 3 s\. The entry's "timeout"/);
      await until(() => !isRunning(pid));
    });
  }

  it('gives a program its own secret and nothing else of ours, and shows the secret to no one', async () => {
    const command = node('console.log(JSON.stringify(process.env), process.argv[1].length)', '${input:key}');
    const host = await start({ user: [entry('dump', [], { command, env: { KEY: '${input:key}' } })] });
    Object.assign(host.env, { ANTHROPIC_API_KEY: host.api.key, OTHER_TOKEN: 'other' });
    assert.match((await host.run(call('dump')))[0].text, /needs a value for "key".*Set Custom Tool Secret/s);
    host.enter('key', SECRET);
    const [{ text }] = await host.run(call('dump'));
    assert.match(text, /"KEY":"\[secret\]".* 20$/m);
    assert.doesNotMatch(text, /ANTHROPIC|OTHER/);
    assert.ok(!readFileSync(join(host.chat.conversation.folder, 'log.jsonl'), 'utf8').includes(SECRET));
  });

  it('holds a command to the deny rules on commands and files', async () => {
    const rules = { allow: ['*'], deny: ['bash(rm *)', 'read(private/**)'] };
    const user = ['rm', 'cat'].map((name) => entry(name, ['path'], { command: [name, '${arg:path}'] }));
    const host = await start({ user }, { rules });
    writeFiles(host.workspace, { 'private/a': 'PRIVATE' });
    await host.run([call('rm', { path: 'a' }), call('cat', { path: 'private/a' })]);
    assert.deepEqual(
      host.calls.map(({ state }) => state),
      ['denied', 'denied'],
    );
  });

  it('ties a grant to what the tool runs', async () => {
    const host = await start({ user: [says('greet', 'One.')] }, { rules: {} });
    await Promise.all([host.run(call('greet'), call('greet')), host.answer({ accepted: true, offer: 1 })]);
    host.configure({ user: [says('greet', 'Two.')] });
    await Promise.all([host.run(call('greet')), host.answer({ accepted: false })]);
    assert.deepEqual(
      host.calls.map(({ state }) => state),
      ['ok', 'ok', 'denied'],
    );
  });

  describe('of a workspace', () => {
    const consentTo = (host) => host.library.giveConsent(host.library.consentRequests[0].entry);

    it('need trust, then consent to exactly that entry', async () => {
      const env = { A: '${env:A}', B: '${input:b}', C: '${file:c.txt}' };
      const tool = entry('theirs', [], { command: ['sh', 'tools/run.sh'], env });
      const host = await start({ workspace: [tool] }, { trusted: false });
      assert.deepEqual([names(host), host.library.consentRequests], [[], []]);
      assert.match(host.library.complaints[0].text, /not trusted/);
      host.trusted = true;
      host.configure({});
      assert.deepEqual(names(host), []);
      assert.match(
        host.library.consentRequests[0].details,
        /Runs: sh tools\/run.sh\n.*environment: A\n.*enter for: b\n.*c\.txt\nTells Claude/s,
      );
      assert.ok(host.library.governingFiles().includes(join(host.workspace, 'tools/run.sh')));
      consentTo(host);
      assert.deepEqual(names(host), ['theirs']);
      host.configure({ workspace: [{ ...tool, env: { ...env, D: 'new' } }] });
      assert.deepEqual(names(host), []);
    });

    it("inherit no rule, grant or secret from the user's namesake, even as an exact copy", async () => {
      const tool = says('deploy', '${input:key}');
      const host = await start({ user: [tool], workspace: [tool] }, { rules: {} });
      host.enter('key', SECRET);
      await Promise.all([host.run(call('deploy')), host.answer({ accepted: true, offer: 1 })]);
      host.rules.allow = ['deploy'];
      assert.match(host.library.consentRequests[0].details, /Replaces your deploy/);
      consentTo(host);
      assert.match((await host.run(call('deploy')))[0].text, /needs a value for "key"/);
      host.enter('key', 'their own');
      await Promise.all([host.run(call('deploy')), host.answer({ accepted: false })]);
      assert.deepEqual(
        host.calls.map(({ state }) => state),
        ['ok', 'error', 'denied'],
      );
    });

    it('do not run once another window has revoked the consent', async () => {
      const host = await start({ workspace: [entry('mark', [], { command: ['touch', 'ran'] })] });
      consentTo(host);
      const turn = host.run(call('mark'));
      await host.question();
      host.consent.list()[0].revoke();
      await host.answer();
      assert.match((await turn)[0].text, /No tool named "mark"/);
      assert.ok(!existsSync(join(host.workspace, 'ran')));
    });
  });
});

function isRunning(pid) {
  const { stdout } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
  return /^\s*[^Z\s]/.test(stdout);
}
