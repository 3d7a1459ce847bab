import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { call, extendsRequest } from '../support/fake-api/index.js';
import { testTool, useHosts } from '../support/host.js';

const titles = async (host, query) => (await host.chats.list(query)).map(({ title }) => title).toSorted();

describe('chat history', () => {
  const start = useHosts();

  it('lists, searches, renames and deletes', async () => {
    const host = await start();
    host.api.script('The "answer" is\nPenguins.');
    await host.ask('About birds');
    const birds = host.chat.conversation;
    host.chats.startNew();
    await host.ask('About fish');
    assert.deepEqual(await titles(host), ['About birds', 'About fish']);
    assert.deepEqual(await titles(host, '"answer" is\npenguin'), ['About birds']);
    host.chats.rename(birds.id, 'Antarctica');
    assert.deepEqual(await titles(host, 'antarc'), ['Antarctica']);
    await host.chats.delete(birds.id);
    assert.deepEqual(await titles(host), ['About fish']);
    assert.equal(existsSync(birds.folder), false);
  });

  it('lists a chat that is only a draft so far', async () => {
    const host = await start();
    host.chats.saveDraft(host.chat.conversation.id, 'Half a thought');
    assert.deepEqual(await titles(host), ['Draft: Half a thought']);
  });

  it('refuses a message that cannot fit the window, without cutting it', async () => {
    const host = await start({ settings: { model: 'local-model' } });
    await host.ask('word '.repeat(150_000));
    assert.match(host.items.at(-1).text, /does not fit the window of local-model/);
    assert.equal(host.api.requests.length, 0);
  });

  it('finds a chat whose log is torn and whose other files are gone', async () => {
    const host = await start();
    await host.ask('About birds');
    await titles(host);
    const { folder, id } = host.chat.conversation;
    const log = join(folder, 'log.jsonl');
    writeFileSync(log, readFileSync(log).subarray(0, -20));
    for (const path of [join(folder, 'details'), join(host.storage, 'state')]) rmSync(path, { recursive: true });

    const next = await start({ after: host });
    assert.deepEqual(await titles(next), ['About birds']);
    next.chats.show(id);
    await next.ask('again');
    assert.match(JSON.stringify(next.api.last.messages), /About birds.*again/);
  });

  it('forks before a message, with valid thinking, and leaves the original', async () => {
    const host = await start();
    await host.ask('one');
    await host.ask('two');
    const original = host.chat;
    host.chats.fork(host.items.findLast(({ kind }) => kind === 'user').n);
    await host.ask('three');
    const said = (items) => items.filter(({ kind }) => kind === 'user').map(({ text }) => text);
    assert.deepEqual(
      [said(original.snapshot.items), said(host.items)],
      [
        ['one', 'two'],
        ['one', 'three'],
      ],
    );
    assert.ok(extendsRequest(host.api.requests[0].body, host.api.last));
  });

  it('keeps a turn running while another chat is shown', async () => {
    const host = await start({ tools: [testTool('a')] });
    host.api.script(call('test__a'));
    await host.chat.send('go');
    await host.question();
    const { id } = host.chat.conversation;
    host.chats.startNew();
    await host.ask('meanwhile');
    host.chats.show(id);
    await host.answer();
    await host.chat.idle;
    assert.equal(host.calls[0].state, 'ok');
  });

  it('exports Markdown in which a result cannot leave its fence', async () => {
    const host = await start({
      rules: { allow: ['test/*'] },
      tools: [testTool('a', async () => ({ content: [{ type: 'text', text: '```\n# x' }] }))],
    });
    host.api.script(call('test__a'), 'All done.');
    await host.ask('Question');
    assert.match(
      await host.chats.exportMarkdown(host.chat.conversation.id),
      /^# Question\n\n## You\n\nQuestion\n\n## Claude[^]*````\n```\n# x\n````[^]*All done\.\n$/,
    );
  });
});
