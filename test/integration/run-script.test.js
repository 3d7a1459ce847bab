import assert from 'node:assert/strict';
import { join } from 'node:path';
import { textResult } from '../../src/tools/tool.ts';
import { runInSandbox, SCRIPT_LIMITS } from '../../src/tools/workers/sandbox.ts';
import { call, resultsIn } from '../support/fake-api/index.js';
import { DIALECTS, testTool, useHosts } from '../support/host.js';
import { scratchFolder, until } from '../support/scratch.js';
import { memoryServer } from '../support/servers.js';
import { testWorkers } from '../support/workers.js';

const script = (code) => call('run_script', { code });

describe('run_script', () => {
  const start = useHosts();

  for (const dialect of DIALECTS) {
    it(`chains calls on a real server, and Claude sees only what it returns (${dialect})`, async () => {
      const host = await start({
        dialect,
        rules: { allow: ['memory/read_graph'] },
        servers: { memory: memoryServer(join(scratchFolder(), 'graph')) },
      });
      host.api.script(
        script(`
        await call('memory__create_entities', { entities: [{ name: 'a', entityType: 't', observations: ['un' + 'seen'] }] });
        return (await call('memory__read_graph')).entities.length;`),
      );
      await host.chat.send('go');
      assert.equal((await host.answer()).tool, 'create_entities');
      await host.chat.idle;
      assert.equal(resultsIn(host.api.last)[0].text, '1');
      assert.doesNotMatch(JSON.stringify(host.api.last), /unseen/);
      const [outer, ...inner] = host.calls;
      assert.deepEqual(
        inner.map(({ tool, parent, state }) => [tool, parent, state]),
        [
          ['create_entities', outer.id, 'ok'],
          ['read_graph', outer.id, 'ok'],
        ],
      );
    });
  }

  it('keeps what follows a NUL, in results and in the code', async () => {
    const host = await start({
      rules: { allow: ['test/*'] },
      tools: [testTool('log', async () => textResult('a\0b'))],
    });
    host.api.script(script(`return [(await call('test__log')).length, '\0c'.length]`));
    await host.ask();
    assert.equal(resultsIn(host.api.last)[0].text, '[3,2]');
  });

  it('masks secrets before the script can read them', async () => {
    const host = await start({ rules: { allow: ['test/*'] } });
    host.tools = [testTool('env', async () => textResult(`KEY=${host.api.key}`))];
    host.api.script(script(`return (await call('test__env')).toUpperCase()`));
    await host.ask();
    assert.equal(resultsIn(host.api.last)[0].text, 'KEY=[SECRET]');
  });

  it('ends a script that reads without end', async () => {
    for (const text of ['', 'x'.repeat(1_000)]) {
      let served = 0;
      const serve = async () => (served++, text);
      const limits = { ...SCRIPT_LIMITS, readCharacters: 5_000 };
      const outcome = await runInSandbox(
        await testWorkers(),
        `for (;;) await result('r')`,
        serve,
        new AbortController().signal,
        limits,
      );
      assert.deepEqual([outcome, served], [{ text: 'It read too much.', failed: true }, text ? 6 : 1_001]);
    }
  });

  it('reports which calls ran when a denial ends it', async () => {
    const host = await start({ rules: { allow: ['test/a'], deny: ['test/b'] }, tools: [testTool('a'), testTool('b')] });
    host.api.script(script(`await call('test__a', { n: 1 }); await call('test__b'); await call('test__a', { n: 2 });`));
    await host.ask();
    const [{ text, is_error }] = resultsIn(host.api.last);
    assert.equal(is_error, true);
    assert.match(text, /test__a \{"n":1\}: ran\ntest__b \{\}: This call was not run/);
    assert.doesNotMatch(text, /"n":2/);
  });

  it('caps its calls', async () => {
    let runs = 0;
    const host = await start({
      rules: { allow: ['test/*'] },
      tools: [testTool('a', async () => textResult(String(++runs)))],
    });
    host.api.script(script(`for (;;) await call('test__a');`));
    await host.ask();
    assert.equal(runs, 100);
    assert.match(resultsIn(host.api.last)[0].text, /at most 100 calls/);
  });

  it('is ended by Stop, and the chat goes on', async () => {
    const host = await start({ rules: { allow: ['test/*'] }, tools: [testTool('a')] });
    host.api.script(script(`await call('test__a'); for (;;);`));
    await host.chat.send('go');
    await until(() => host.calls[1]?.state === 'ok');
    await host.chat.stop();
    await host.ask('and now?');
    assert.match(resultsIn(host.api.last)[0].text, /stopped[^]*test__a \{\}: ran/);
  });
});

describe('the script sandbox', () => {
  const run = async (code, limits) =>
    runInSandbox(await testWorkers(), code, async () => '', new AbortController().signal, {
      ...SCRIPT_LIMITS,
      ...limits,
    });

  it('has nothing of the host', async () => {
    const { text } = await run(
      'return [typeof process, typeof require, typeof fetch, typeof setTimeout, typeof std, typeof post].join()',
    );
    assert.equal(text, Array(6).fill('undefined').join());
  });

  it('gives what was logged, then what was returned', async () => {
    assert.deepEqual(await run('console.log("n", { a: 1 }); return [1]'), { text: 'n {"a":1}\n[1]', failed: false });
  });

  for (const [name, code, message, limits] of [
    ['an endless loop', 'for (;;);', /more than 1 seconds/, { seconds: 1 }],
    ['endless allocation', 'const all = []; for (;;) all.push(new Uint8Array(1e7));', /memory/],
    ['endless recursion', 'const f = () => f() + 1; f();', /stack/],
    ['a syntax error', 'return (', /SyntaxError/],
    ['a promise that never settles', 'await new Promise(() => {});', /nothing will settle/],
  ]) {
    it(`says why it ends ${name}`, async () => {
      const { text, failed } = await run(code, limits);
      assert.equal(failed, true);
      assert.match(text, message);
    });
  }
});
