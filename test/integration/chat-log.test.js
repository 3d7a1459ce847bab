import assert from 'node:assert/strict';
import { appendFileSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { Conversation, LOG_FILE } from '../../src/conversation/conversation.ts';
import { FORMAT_VERSION } from '../../src/conversation/events.ts';
import { failDisk } from '../support/disk.js';
import { call, search } from '../support/fake-api/index.js';
import { useHosts } from '../support/host.js';
import { ALLOW_ALL, lastSent, recordingTool } from '../support/probes.js';

const logOf = (host) => join(host.chat.conversation.folder, LOG_FILE);

const HARMS = {
  lost: () => '',
  cut: (line, at) => line.slice(0, at),
  zeroed: (line, at) => '\0'.repeat(at + 1) + line.slice(at + 1),
  doubled: (line) => `${line}\n${line}`,
  emptied: (line) => line.replace(/^(\{"type":"[a-z-]+"),.*(,"n":\d+,"at":\d+\})$/, '$1$2'),
};

describe("a chat's log", () => {
  const start = useHosts();

  async function afterOneTurn() {
    const host = await start({ tools: [recordingTool('a')], rules: ALLOW_ALL });
    host.api.script(search('test__a'), call('test__a'), 'Première réponse 😀');
    await host.ask('first');
    return host;
  }

  it('gives the same transcript after a reload, and only ever grows', async () => {
    const before = await afterOneTurn();
    const saved = readFileSync(logOf(before), 'utf8');
    const host = await start({ after: before });
    assert.deepEqual(host.items, before.items);
    await host.ask();
    host.assertEachRequestExtendsTheLast();
    assert.ok(readFileSync(logOf(host), 'utf8').startsWith(saved));
  });

  it('opens and goes on wherever a crash tore it, without running anything again', async () => {
    const before = await afterOneTurn();
    const whole = readFileSync(logOf(before));
    const lineEnds = [...whole.keys()].filter((i) => whole[i] === 0x0a);
    for (const length of lineEnds.flatMap((end) => [end - 5, end])) {
      writeFileSync(logOf(before), whole);
      truncateSync(logOf(before), length);
      const host = await start({ after: before });
      await host.ask('again');
      assert.equal(host.items.at(-1).text, 'Done.', `torn at ${length}`);
      assert.deepEqual((await start({ after: before })).items, host.items, `torn at ${length}`);
    }
    assert.equal(before.tools[0].runs.length, 1);
  });

  it('passes over a line that is no event, and leaves it there', async () => {
    const before = await afterOneTurn();
    appendFileSync(logOf(before), 'null\n\0\0\0\n[]\n');
    const host = await start({ after: before });
    await host.ask();
    host.assertEachRequestExtendsTheLast();
    assert.ok(readFileSync(logOf(host), 'utf8').includes('\0\0\0'));
  });

  it('goes on, and shows all that is left, whichever lines are damaged', async () => {
    const before = await afterOneTurn();
    await before.ask('second');
    const lines = readFileSync(logOf(before), 'utf8').split('\n');
    const harm = fc.tuple(fc.nat(lines.length - 1), fc.constantFrom(...Object.keys(HARMS)), fc.nat(60));
    const survives = async (harms) => {
      const damaged = [...lines];
      for (const [line, name, at] of harms) damaged[line] = HARMS[name](damaged[line], at);
      writeFileSync(logOf(before), damaged.join('\n'));
      const host = await start({ after: before });
      const kept = ['first', 'second'].filter((text) =>
        damaged.some((line, i) => line === lines[i] && line.startsWith(`{"type":"user","text":"${text}"`)),
      );
      await host.ask('again');
      assert.deepEqual(host.api.refusals, []);
      assert.equal(host.items.at(-1).text, 'Done.');
      for (const text of kept)
        assert.ok(
          host.items.some((item) => item.text === text),
          text,
        );
    };
    await fc.assert(fc.asyncProperty(fc.array(harm, { minLength: 1, maxLength: 4 }), survives), {
      seed: 1,
      numRuns: 200,
    });
    assert.equal(before.tools[0].runs.length, 1);
  });

  it('opens whole after an editor has saved it with a BOM and CRLF', async () => {
    const before = await afterOneTurn();
    writeFileSync(logOf(before), `\uFEFF${readFileSync(logOf(before), 'utf8').replaceAll('\n', '\r\n')}`);
    const host = await start({ after: before });
    assert.deepEqual(host.items, before.items);
    await host.ask();
    host.assertEachRequestExtendsTheLast();
  });

  it('says that the disk is full, keeps what it held, and goes on once there is room', async () => {
    const host = await afterOneTurn();
    const saved = readFileSync(logOf(host), 'utf8');
    host.api.script(call('test__a'));
    const disk = failDisk({ writes: 4 });
    try {
      await host.ask('second');
      assert.match(host.chat.live.activity.status, /could not be saved.*no space left/);
      await assert.rejects(host.chat.send('third'), /no space left/);
    } finally {
      disk.mend();
    }
    assert.ok(readFileSync(logOf(host), 'utf8').startsWith(saved));
    assert.equal(host.tools[0].runs.length, 1, 'a call that could not be logged did not run');
    await host.ask('fourth');
    assert.match(lastSent(host), /first.*second.*fourth/);
    host.assertEachRequestExtendsTheLast();
  });

  it('lets two windows take turns', async () => {
    const one = await afterOneTurn();
    const two = await start({ after: one });
    await two.ask('second');
    await one.ask('third');
    await two.ask('fourth');
    assert.match(lastSent(two), /first.*second.*third.*fourth/);
    two.assertEachRequestExtendsTheLast();
  });

  it('stops a turn that another window has overtaken, before its call runs', async () => {
    const one = await start({ tools: [recordingTool('a')] });
    one.api.script(call('test__a'));
    await one.chat.send('first');
    await one.question();
    await (await start({ after: one })).ask('second');
    await one.answer();
    await one.chat.idle;
    assert.deepEqual(one.tools[0].runs, []);
    assert.match(JSON.stringify(one.chat.snapshot), /another window/);
    await one.ask('third');
    one.assertEachRequestExtendsTheLast();
  });

  it('is readable by its owner only', async () => {
    const { storage } = await afterOneTurn();
    const names = readdirSync(storage, { recursive: true, encoding: 'utf8' });
    assert.ok(names.some((name) => name.endsWith(LOG_FILE)));
    assert.deepEqual(
      names.filter((name) => statSync(join(storage, name)).mode & 0o077),
      [],
    );
  });

  it('is left alone if a later release wrote it, and a new chat still works', async () => {
    const before = await afterOneTurn();
    const later = readFileSync(logOf(before), 'utf8').replace(/"version":\d+/, `"version":${FORMAT_VERSION + 1}`);
    writeFileSync(logOf(before), later);
    const host = await start({ after: before });
    assert.throws(() => new Conversation('id', before.chat.conversation.folder), /later release/);
    host.chats.startNew();
    await host.ask();
    assert.deepEqual([host.items.at(-1).text, readFileSync(logOf(before), 'utf8')], ['Done.', later]);
  });
});
