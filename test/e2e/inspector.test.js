import assert from 'node:assert/strict';
import { useEditor } from '../support/editor/index.js';
import { InspectorPage } from '../support/editor/inspector.js';
import { ServersView } from '../support/editor/servers-view.js';
import { listedServer } from '../support/listed-server.js';
import { audit, recordThemes } from '../support/panel/audit.js';
import { everythingServer } from '../support/servers.js';

const SECRET = 'made-up-4f9a1c77';
const MARKUP = '<img src=x> **as text**';
const SEND = {
  name: 'send_letter',
  description: `Posts a letter to a friend. ${MARKUP}`,
  inputSchema: {
    type: 'object',
    required: ['text'],
    properties: {
      text: { type: 'string', description: 'What the letter says.' },
      copies: { anyOf: [{ type: 'integer' }, { type: 'null' }], description: 'How many to send.' },
      urgent: { type: 'boolean', default: false, description: 'Whether to pay for the night train.' },
      address: { type: 'object', description: 'The street and the town.' },
    },
  },
};
const OTHERS = [
  { name: 'burn_letter', description: 'Destroys a letter for good.' },
  { name: 'stamp.buy', description: 'Buy a stamp', inputSchema: { type: 'object', properties: { kind: {} } } },
];
const MANY = Array.from({ length: 3_000 }, (_, i) => ({ name: `case_${1000 + i}`, description: `Handles file ${i}.` }));

describe('the inspector in an editor with no key', () => {
  const editor = useEditor({
    env: { ANTHROPIC_API_KEY: undefined, POST_TOKEN: SECRET },
    settings: () => ({
      'patchbay.permissions': { deny: ['post/burn_*'] },
      'patchbay.mcpServers': {
        post: { ...listedServer([SEND, ...OTHERS]), env: { POST_TOKEN: '${env:POST_TOKEN}' } },
        big: listedServer(MANY),
        everything: everythingServer(),
      },
    }),
  });
  const inspector = new InspectorPage(editor);
  let themes;
  const look = (name) => audit(inspector.page, { name: `inspector-${name}`, themes, surface: 'editor' });

  before(async () => {
    themes = await recordThemes(editor);
    const view = new ServersView(editor);
    await view.open();
    await editor.page.getByRole('button', { name: 'Chat Section' }).click();
    await view.reaches('post', 'idle');
    await view.click('post', 'Tools');
    await view.choose('send_letter', 'Open Inspector');
    await inspector.shows('send_letter');
  });

  it('runs a tool from its form, and leaves out what was not entered', async () => {
    await inspector.page.getByText(MARKUP).waitFor();
    await inspector.field('text').fill('Dear you,\nhello');
    await inspector.field('copies').fill('2');
    await inspector.field('address').fill('{"town": ');
    await inspector.button('Run').click();
    await inspector.page.getByRole('alert').getByText('address is not valid JSON').waitFor();
    await inspector.field('address').fill('{"town": "Ely"}');
    await inspector.run('{"text":"Dear you,\\nhello","copies":2,"address":{"town":"Ely"}}');
    await inspector.result.getByText(/Done · .* · about \d+ tokens/).waitFor();
    await editor.screenshot('inspector');
    await look('result');
    assert.deepEqual(editor.api.requests, []);
  });

  it('takes arguments as JSON, and masks a secret in the result and the traffic', async () => {
    await inspector.choose('post', 'send_letter');
    await inspector.button('Edit as JSON').click();
    await inspector.page.getByRole('textbox', { name: 'Arguments as JSON' }).fill(`{"text": "it is ${SECRET}"}`);
    await inspector.run('it is [secret]');
    const traffic = inspector.page.getByRole('tabpanel', { name: 'Traffic' });
    await editor.until(async () => {
      const request = traffic
        .locator('details')
        .filter({ hasText: /tools\/call\s*request/ })
        .last();
      const closed = request.locator('xpath=descendant-or-self::details[not(@open)]/summary');
      if ((await closed.count()) > 0) await closed.first().click();
      return (await request.innerText()).includes('it is [secret]');
    });
    assert.doesNotMatch(await traffic.innerText(), new RegExp(SECRET));
    await editor.screenshot('inspector-traffic');
  });

  it('obeys a deny rule', async () => {
    await inspector.choose('post', 'burn_letter');
    await inspector.run('post/burn_*');
    await inspector.result.getByRole('status').getByText('Denied').waitFor();
  });

  it('shows the server’s findings, each with a way to its tool', async () => {
    await inspector.choose('post', 'burn_letter');
    await inspector.page.getByRole('tab', { name: 'Findings 3' }).click();
    await inspector.page.getByText('The parameter kind has no description').waitFor();
    await inspector.button('stamp.buy').first().click();
    await inspector.shows('stamp.buy');
    await look('findings');
  });

  it('ranks, chooses and runs by keyboard', async () => {
    const { keyboard } = editor.page;
    await inspector.search.fill('the sum of two numbers');
    await inspector.tools.first().filter({ hasText: 'get-sum' }).waitFor();
    await keyboard.press('ArrowDown');
    await inspector.shows('get-sum');
    const passedOn = await editor.keysPassedOn(async () => {
      for (const key of ['Alt+PageDown', 'Enter', '2', 'Tab', '3', 'Control+Enter']) await keyboard.press(key);
    });
    assert.deepEqual(passedOn, ['Alt', 'PageDown', '2', 'Tab', '3', 'Control']);
    await inspector.result.getByText('The sum of 2 and 3 is 5').waitFor();
    await look('search');
  });

  it('puts a server’s question to the user', async () => {
    await inspector.choose('everything', 'trigger-elicitation-request');
    await inspector.button('Run').click();
    await inspector.button('Decline').waitFor();
    await editor.screenshot('inspector-question');
    await inspector.button('Decline').click();
    await inspector.result.getByText('declined').waitFor();
  });

  it('lists 3,000 tools a page at a time', async () => {
    await inspector.choose('big', 'case_1000');
    await inspector.page.getByText('3,000 tools').waitFor();
    assert.equal(await inspector.tools.count(), 200);
    await editor.page.keyboard.press('End');
    await inspector.shows('case_1199');
    await inspector.tools.nth(399).waitFor({ state: 'attached' });
    await inspector.search.fill('case_3999');
    await inspector.tools.first().filter({ hasText: 'case_3999' }).waitFor();
  });
});
