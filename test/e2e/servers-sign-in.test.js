import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startGuardedServer } from '../support/editor/guarded-server.js';
import { useEditor } from '../support/editor/index.js';
import { ServersView } from '../support/editor/servers-view.js';
import { call, resultsIn, search } from '../support/fake-api/index.js';

describe('signing in to a server', () => {
  const editor = useEditor({ settings: { 'patchbay.permissions': { allow: ['guarded/whoami'] } } });
  const view = new ServersView(editor);
  let server;
  before(async () => (server = await startGuardedServer()));
  after(() => server.close());

  async function openIssuersPage() {
    const [page] = await Promise.all([editor.page.context().waitForEvent('page'), view.click('Sign In')]);
    await page.getByRole('link', { name: 'Agree' }).waitFor();
    return page;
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
    const page = await openIssuersPage();
    await page.getByRole('link', { name: 'Agree' }).click();
    await editor.page.bringToFront();
    await view.reaches('guarded', 'idle');

    await editor.reload();
    editor.api.script(search('whoami'), call('guarded__whoami'), 'It knows you.');
    await editor.send('Who am I?');
    await editor.see('It knows you.');
    assert.match(JSON.stringify(resultsIn(editor.api.last)), /You are signed in/);
    const settings = readFileSync(join(editor.profile.userData, 'User/settings.json'), 'utf8');
    assert.equal(server.tokens.size, 1);
    assert.ok(!(settings + JSON.stringify(editor.api.last)).includes([...server.tokens][0]));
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
    assert.equal(server.tokens.size, 2);
  });
});
