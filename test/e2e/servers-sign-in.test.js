import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { useEditor } from '../support/editor/index.js';
import { ServersView } from '../support/editor/servers-view.js';
import { call, resultsIn } from '../support/fake-api/index.js';
import { Issuer } from '../support/issuer.js';
import { converse } from '../support/panel/index.js';
import { Remote } from '../support/remote.js';

async function freePort() {
  const probe = await new Remote().listen();
  probe.close();
  return Number(new URL(probe.url).port);
}

describe('signing in to a server', () => {
  const editor = useEditor({ settings: { 'patchbay.permissions': { allow: ['guarded/*'] } } });
  const view = new ServersView(editor);
  const server = new Remote();
  let issuer;
  before(async () => (issuer = new Issuer(await server.listen(), { asks: true, scopes: { log: 'write' } })));
  after(() => server.close());
  const result = () => resultsIn(editor.api.last)[0].text;

  async function openIssuersPage(click = () => view.click('Sign In')) {
    const [page] = await Promise.all([editor.page.context().waitForEvent('page'), click()]);
    await page.getByRole('link', { name: 'Agree' }).waitFor();
    return page;
  }

  async function agreeOn(page) {
    await page.getByRole('link', { name: 'Agree' }).click();
    await editor.page.bringToFront();
  }

  it('adds a URL, and says that it needs a sign-in', async () => {
    await view.open();
    await editor.runCommand('Patchbay: Add Server');
    await editor.answerPrompt('Add MCP Server', server.url);
    await editor.page.getByRole('option', { name: /^User settings/ }).click();
    await editor.answerPrompt('Add MCP Server: name', 'guarded');
    await view.reaches('guarded', 'needs sign-in');
    await editor.screenshot('servers-needs-sign-in');
  });

  it("comes back through the editor's own address, and keeps the token from files and from Claude", async () => {
    await agreeOn(await openIssuersPage());
    await view.reaches('guarded', 'idle');

    await editor.reload();
    await converse(editor, 'Try #guarded__echo', call('guarded__echo'), 'It knows you.');
    assert.equal(result(), '{}');
    const settings = readFileSync(join(editor.profile.userData, 'User/settings.json'), 'utf8');
    const tokens = [...issuer.tokens.keys(), ...issuer.refreshTokens.keys()];
    assert.equal(tokens.length, 2);
    for (const token of tokens) assert.ok(!(settings + JSON.stringify(editor.api.last)).includes(token));
  });

  it('renews a token that has run out, unseen', async () => {
    issuer.tokens.clear();
    await converse(editor, 'Again', call('guarded__echo'), 'It still knows you.');
    assert.deepEqual([result(), issuer.grants], ['{}', ['authorization_code', 'refresh_token']]);
  });

  it('asks in the chat for a wider scope, and then runs the call', async () => {
    editor.api.script(call('guarded__log', { data: 1 }), 'Logged.');
    await editor.send('Write it down');
    await editor.see('Grant guarded more access.');
    await editor.screenshot('servers-wider-scope');
    const page = await openIssuersPage(() => editor.button('Open in browser').click());
    assert.equal(new URL(page.url()).searchParams.get('scope'), 'read write');
    await agreeOn(page);
    await editor.see('Logged.');
    assert.deepEqual([result(), server.count('log')], ['"logged"', 1]);
  });

  it('signs out, can be cancelled, and takes a pasted address when the browser cannot come back', async () => {
    await view.open();
    await view.choose('guarded', 'Sign Out of Server');
    await view.reaches('guarded', 'needs sign-in');
    await (await openIssuersPage()).close();
    const waiting = editor.page.locator('.notifications-toasts');
    await waiting.getByRole('button', { name: 'Cancel' }).click();
    await waiting.getByRole('button', { name: 'Cancel' }).waitFor({ state: 'hidden' });

    const page = await openIssuersPage();
    const address = await page.getByRole('link', { name: 'Agree' }).getAttribute('href');
    await page.close();
    await waiting.getByText('paste its address').click();
    await editor.screenshot('servers-paste-address');
    await editor.answerPrompt('Finish signing in', address);
    await view.reaches('guarded', 'idle');
    assert.equal(issuer.grants.length, 4);
  });

  it('uses a preset client, and comes back to its port', async () => {
    issuer.registers = false;
    const oauth = { clientId: 'ours', callbackPort: await freePort() };
    await editor.setSettings({ 'patchbay.mcpServers': { preset: { url: server.url, oauth } } });
    await view.reaches('preset', 'needs sign-in');
    const page = await openIssuersPage();
    const asked = new URL(page.url()).searchParams;
    assert.deepEqual(
      [asked.get('client_id'), asked.get('redirect_uri')],
      ['ours', `http://localhost:${oauth.callbackPort}/callback`],
    );
    await agreeOn(page);
    await view.reaches('preset', 'idle');
  });
});
