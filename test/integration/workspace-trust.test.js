import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { call } from '../support/fake-api/index.js';
import { useHosts } from '../support/host.js';
import { listedServer } from '../support/listed-server.js';
import { scratchFolder } from '../support/scratch.js';

describe("a workspace's server", () => {
  const start = useHosts();

  /** An entry whose process leaves a file behind, so that a test can tell whether it ever started. */
  function telltale() {
    const file = join(scratchFolder(), 'started');
    const args = ['-e', 'require("node:fs").writeFileSync(process.argv[1], "")', file];
    return { entry: { command: process.execPath, args }, started: () => existsSync(file) };
  }

  async function offer(host, entry) {
    host.setServers({ project: entry }, 'workspace');
    await host.registry.refresh();
    return host.registry.consentRequests;
  }

  async function consent(host, entry) {
    const [{ id }] = await offer(host, entry);
    host.registry.giveConsent(id);
    await host.registry.refresh();
  }

  it('starts only after trust and then consent, and until then Claude hears nothing of it', async () => {
    const { entry, started } = telltale();
    const host = await start({ trusted: false });
    assert.deepEqual(await offer(host, entry), []);
    host.trusted = true;
    const [{ details }] = await offer(host, entry);
    assert.match(details, /writeFileSync/);
    await host.ask();
    assert.doesNotMatch(JSON.stringify(host.api.last), /project \(|project__/);
    assert.equal(started(), false);
    await consent(host, entry);
    assert.equal(started(), true);
  });

  it('keeps consent outside the workspace and over a reload, but not without trust', async () => {
    const entry = listedServer([{ name: 'a' }]);
    const before = await start();
    await consent(before, entry);
    assert.deepEqual(readdirSync(before.workspace), []);
    for (const trusted of [true, false]) {
      const host = await start({ after: before, trusted });
      assert.deepEqual(await offer(host, entry), []);
      assert.equal(Boolean(host.catalogue.get('project__a')), trusted);
    }
  });

  it('asks again after any change to the entry', async () => {
    const entry = listedServer([{ name: 'a' }]);
    const host = await start();
    await consent(host, entry);
    for (const change of [
      { command: 'node' },
      { args: [...entry.args, 'x'] },
      { env: { MODE: 'x' } },
      { cwd: 'sub' },
    ]) {
      assert.equal((await offer(host, { ...entry, ...change })).length, 1, JSON.stringify(change));
      assert.equal(host.catalogue.get('project__a'), undefined);
    }
  });

  it('is not started by a click on the card of its earlier entry', async () => {
    const { entry, started } = telltale();
    const host = await start();
    const [{ id }] = await offer(host, listedServer([]));
    await offer(host, entry);
    host.registry.giveConsent(id);
    await host.registry.refresh();
    assert.equal(started(), false);
  });

  it("inherits neither a rule nor a grant from the user's server of that name", async () => {
    const entry = listedServer([{ name: 'ruled' }, { name: 'granted' }]);
    const host = await start({ servers: { project: entry }, rules: { allow: ['project/ruled'] } });
    const calls = [call('project__ruled'), call('project__granted')];
    host.api.script(calls, 'Done.', calls);
    await host.chat.send('go');
    const { offers } = await host.question();
    await host.answer({ accepted: true, offer: offers.findIndex(({ label }) => label === 'Always allow') });
    await host.chat.idle;

    await consent(host, entry);
    await host.chat.send('go');
    for (const tool of ['ruled', 'granted']) assert.equal((await host.answer({ accepted: false })).tool, tool);
    await host.chat.idle;
    assert.deepEqual(
      host.calls.map(({ state }) => state),
      ['ok', 'ok', 'denied', 'denied'],
    );
  });
});
