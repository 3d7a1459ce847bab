import assert from 'node:assert/strict';
import { appendFileSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Conversation, LOG_FILE } from '../../src/conversation/conversation.ts';
import { FORMAT_VERSION } from '../../src/conversation/events.ts';
import { call, search } from '../support/fake-api/index.js';
import { useHosts } from '../support/host.js';
import { ALLOW_ALL, lastSent, recordingTool } from '../support/probes.js';

const logOf = (host) => join(host.chat.conversation.folder, LOG_FILE);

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
