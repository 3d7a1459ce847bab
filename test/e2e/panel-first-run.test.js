import assert from 'node:assert/strict';
import { useEditor } from '../support/editor/index.js';
import { call, resultsIn, search } from '../support/fake-api/index.js';
import { audit, recordThemes } from '../support/panel/audit.js';
import { converse, pickerRow, sent } from '../support/panel/index.js';
import { everythingServer } from '../support/servers.js';

// The tests are one story, each starting where the last one ended.
describe('a first run', () => {
  const editor = useEditor({
    env: { ANTHROPIC_API_KEY: undefined },
    homeFiles: { '.cursor/mcp.json': { mcpServers: { demo: everythingServer() } } },
  });
  let themes;
  const look = (state) => audit(editor.panel, { name: `first-${state}`, themes, surface: 'sideBar' });
  before(async () => (themes = await recordThemes(editor)));

  it('asks for a key, and says how API use is billed', async () => {
    await editor.see('billed apart from Claude subscriptions');
    await look('welcome');
  });

  it('says at once that a key is wrong', async () => {
    await editor.button('Set API Key').click();
    await editor.answerPrompt('API key for', 'a-mistyped-key');
    await editor.see('The API key was refused');
    await look('refused');
    assert.deepEqual(editor.api.requests, []);
  });

  it('offers a model that works when the chosen one is refused', async () => {
    editor.api.script({ http: { status: 403, type: 'permission_error', message: 'Not on your plan.' } });
    await editor.button('Change key').click();
    await editor.answerPrompt('API key for', editor.api.key);
    await editor.see('Not on your plan.');
    await editor.button('Use claude-sonnet-5-6').click();
    await editor.see('The key works with claude-sonnet-5-6');
    assert.equal(editor.api.last.model, 'claude-sonnet-5-6');
    assert.ok(!(await editor.panel.locator('body').innerHTML()).includes(editor.api.key));
  });

  it("imports another host's server, and gets from a suggested prompt to an approved call", async () => {
    await editor.button('Import').click();
    await pickerRow(editor, 'demo').waitFor();
    await editor.page.keyboard.press('Enter');
    editor.api.script(search('get-sum'), call('demo__get-sum', { a: 1200, b: 34 }), 'It can add.');
    await editor.panel.getByRole('button', { name: /what demo can do/ }).click();
    await editor.page.keyboard.press('Enter');
    await editor.button('Allow once').click();
    await editor.see('It can add.');
    assert.match(sent(editor), /what demo can do/);
    assert.match(resultsIn(editor.api.last)[0].text, /1234/);
  });

  it('has a walkthrough of the same steps', async () => {
    await editor.runCommand('Patchbay: Get Started');
    for (const step of ['Connect to Claude', 'Plug in your servers', 'Ask, then approve']) {
      await editor.page.locator('.getting-started-step', { hasText: step }).waitFor();
    }
    await editor.screenshot('walkthrough');
  });
});

describe('a first run behind a gateway', () => {
  const editor = useEditor({ dialect: 'plain', env: { ANTHROPIC_API_KEY: undefined } });

  it('refuses an endpoint that is no address, and leads on to the token command', async () => {
    await editor.button('Use a gateway').click();
    await editor.answerPrompt('Endpoint', 'gateway');
    await editor.page.getByText('Enter an http or https address.').first().waitFor();
    await editor.answerPrompt('Endpoint', editor.api.url);
    await pickerRow(editor, 'Token command').click();
    await editor.page.locator('.settings-editor [data-key="patchbay.apiKeyCommand"]').waitFor();
    await editor.runCommand('View: Close All Editors');
  });

  it('works with a token command, extra headers and no Models API', async () => {
    await editor.setSettings({
      'patchbay.apiKeyCommand': [process.execPath, '-p', JSON.stringify(editor.api.key)],
      'patchbay.apiHeaders': { 'x-team': 'billing' },
    });
    await editor.button('Check connection').click();
    await editor.see('The key works with');
    await editor.panel.getByTitle('Choose model').click();
    await editor.answerPrompt('Model', 'local-model');
    await editor.button('local-model').waitFor();
    await converse(editor, 'Hello', 'Through the gateway.');
    const { headers, body } = editor.api.requests.at(-1);
    assert.deepEqual([headers['x-team'], body.model], ['billing', 'local-model']);
  });
});
