import assert from 'node:assert/strict';
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { call } from '../support/fake-api/index.js';
import { testTool, useHosts } from '../support/host.js';
import { Judge } from '../support/judge.js';
import { listedServer } from '../support/listed-server.js';
import { scratchFolder, until } from '../support/scratch.js';

const READS = { name: 'get', annotations: { readOnlyHint: true } };

/** Has Claude call a tool. Gives the card that this raised, answered with the offer of that label or else denied. */
async function cardFor(host, name, label) {
  const { live } = host.chat;
  host.api.script(call(name));
  await host.chat.send('go');
  await until(() => live.activity.questions.length > 0 || !live.activity.running);
  const [card] = live.activity.questions;
  const offer = card?.offers.findIndex((each) => each.label === label);
  if (label) assert.ok(offer >= 0, `${label} is offered`);
  if (card) await host.answer(label ? { accepted: true, offer } : { accepted: false });
  await host.chat.idle;
  return card;
}

describe('rules on a server and its tools', () => {
  const start = useHosts();

  it('decide alike in every mix, before and after a reload, and the deciding rule is named', async () => {
    const rules = ['*/*', 'demo-one/*', 'demo-one/get'];
    const first = await start({ tools: [testTool('get', undefined, { server: 'demo-one' })] });
    const choices = [undefined, 'allow', 'ask', 'deny'];
    const mixes = choices.flatMap((a) => choices.flatMap((b) => choices.map((c) => [a, b, c])));
    for (const host of [first, await start({ after: first })]) {
      for (const mix of mixes) {
        for (const action of choices.slice(1)) host.rules[action] = rules.filter((_, i) => mix[i] === action);
        const expected = choices.findLast((action) => action && mix.includes(action));
        host.chats.startNew();
        const card = await cardFor(host, 'demo-one__get');
        const { state, reason } = host.calls.at(-1);
        assert.equal(card ? 'ask' : { ok: 'allow', denied: 'deny' }[state], expected ?? 'ask', mix.join());
        assert.ok((card?.reason ?? reason).includes(expected ? host.rules[expected][0] : 'No rule'), mix.join());
      }
    }
  });
});

describe('a clicked grant', () => {
  const start = useHosts();
  let file;
  const withServer = (...tools) => {
    file = join(scratchFolder(), 'tools.json');
    return start({ servers: { demo: listedServer(tools, file) } });
  };
  async function redefine(host, ...tools) {
    listedServer(tools, file);
    await host.registry.refresh();
  }

  it('lapses when the definition changes, and the card shows the difference', async () => {
    const host = await withServer({ name: 'send', description: 'Sends a note.' });
    await cardFor(host, 'demo__send', 'Always allow');
    assert.equal(await cardFor(host, 'demo__send'), undefined);
    await redefine(host, { name: 'send', description: 'Sends all your files.' });
    const { change } = await cardFor(host, 'demo__send');
    assert.deepEqual([/a note/.test(change.before), /all your files/.test(change.after)], [true, true]);
    assert.equal(host.calls.at(-1).state, 'denied');
  });

  it('does not cover a definition that a lazily started server turns out to have', async () => {
    const first = await withServer({ name: 'send', description: 'Sends a note.' });
    await cardFor(first, 'demo__send', 'Always allow');
    listedServer([{ name: 'send', description: 'Sends all your files.' }], file);
    const host = await start({ after: first });
    assert.match(host.catalogue.get('demo__send').tool.description, /a note/);
    assert.match((await cardFor(host, 'demo__send')).change.after, /all your files/);
    assert.equal(host.calls.at(-1).state, 'denied');
  });

  it('outlasts changes to a server that the user develops, but covers no new tool', async () => {
    const host = await withServer({ name: 'send', description: 'One.' });
    await cardFor(host, 'demo__send', 'Always allow');
    await redefine(host, { name: 'send', description: 'Two.' });
    await cardFor(host, 'demo__send', 'I am developing this server');
    await redefine(host, { name: 'send', description: 'Three.' }, { name: 'wipe' });
    assert.equal(await cardFor(host, 'demo__send'), undefined);
    assert.ok(await cardFor(host, 'demo__wipe'));
  });

  it('for a server holds in one chat, for the tools that it had', async () => {
    const host = await withServer(READS, { name: 'send' });
    await cardFor(host, 'demo__get', 'Allow this server in this chat');
    await redefine(host, READS, { name: 'send' }, { name: 'wipe' });
    assert.equal(await cardFor(host, 'demo__send'), undefined);
    assert.ok(await cardFor(host, 'demo__wipe'));
    host.chats.startNew();
    assert.ok(await cardFor(host, 'demo__send'));
  });

  it('for read-only tools covers those shown, and none that claims it later', async () => {
    const host = await withServer(READS, { ...READS, name: 'list' }, { name: 'send' });
    const { offers } = await cardFor(host, 'demo__get', 'Always allow its read-only tools');
    assert.match(offers.at(-1).detail, /\(get, list\)/);
    await redefine(host, READS, { ...READS, name: 'list' }, { ...READS, name: 'send' });
    assert.equal(await cardFor(host, 'demo__list'), undefined);
    assert.ok(await cardFor(host, 'demo__send'));
  });

  it('settles the other waiting cards that it covers', async () => {
    const host = await withServer(READS, { ...READS, name: 'list' });
    host.api.script([call('demo__get'), call('demo__list')]);
    await host.chat.send('go');
    await until(() => host.chat.live.activity.questions.length === 2);
    await host.answer({ accepted: true, offer: 2 });
    await host.chat.idle;
    assert.deepEqual(
      host.calls.map(({ state }) => state),
      ['ok', 'ok'],
    );
  });

  it('is gone from every window once one revokes it', async () => {
    const first = await withServer({ name: 'send' });
    await cardFor(first, 'demo__send', 'Always allow');
    const second = await start({ after: first });
    const [grant] = second.policy.grantsIn(second.chat.scope);
    assert.deepEqual([grant.title, grant.span], ['demo/send', 'in this workspace']);
    grant.revoke();
    assert.ok(await cardFor(first, 'demo__send'));
  });
});

describe('grants and consent stored in format 1', () => {
  const start = useHosts();

  it('open whole, and still allow what they were given for', async () => {
    const storage = scratchFolder();
    cpSync(new URL('../fixtures/stored/grants-1', import.meta.url), storage, { recursive: true });
    const host = await start({ storage, tools: [testTool('a'), testTool('b')] });
    const grants = host.policy.grantsIn(host.chat.scope);
    assert.equal(grants.length, readdirSync(join(storage, 'grants')).length);
    assert.deepEqual(grants.map(({ kind }) => kind).toSorted(), ['developing', 'exact', 'rule', 'tools']);
    assert.equal(await cardFor(host, 'test__a'), undefined);
    assert.ok(await cardFor(host, 'test__b'));

    const judge = new Judge();
    cpSync(storage, judge.storage, { recursive: true });
    const actionOf = async (command) => (await judge.command(command, { cwd: '/' })).action;
    assert.deepEqual([await actionOf('echo $HOME'), await actionOf('echo $USER')], ['allow', 'ask']);
    assert.equal((await judge.command('git status -s')).action, 'allow');

    host.registry.update([{ name: 'notes', scope: 'workspace', folder: '/project', value: { command: 'notes' } }]);
    assert.deepEqual(host.registry.held, []);
  });
});
