import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { useEditor } from '../support/editor/index.js';
import { call, resultsIn, say, search, think } from '../support/fake-api/index.js';
import { replace, view } from '../support/files.js';
import { listedServer } from '../support/listed-server.js';
import { audit, recordThemes } from '../support/panel/audit.js';
import { bash, callLine, converse, openTab, setSideBarWidth } from '../support/panel/index.js';
import { everythingServer } from '../support/servers.js';

const REPLY = `## Where the total goes wrong

The sum in \`src/cart.ts:2\` ignores **quantity**. See [the guide](https://example.com/guide).

\`\`\`ts
// Prices are in cents.
export function total(items: Item[]): number {
  return items.reduce((sum, item) => sum + item.price * item.quantity, 0);
}
\`\`\`

| Cart | Before | After |
| --- | --: | --: |
| Two teas | 300 | 600 |

1. Multiply by the quantity.
2. Add a test.

> Old orders keep their totals.`;

const CART = Array.from({ length: 400 }, (_, i) => `export const price${i + 1} = ${i + 1};\n`).join('');

describe('each state of the panel, in every theme', () => {
  const editor = useEditor({
    settings: ({ home }) => ({
      'patchbay.mcpServers': { everything: everythingServer(), tracker: tracker(home, 'Closes an issue.') },
      'patchbay.permissions': {
        allow: [
          'everything/echo',
          'everything/get-tiny-image',
          'everything/get-structured-content',
          'everything/trigger-*',
        ],
      },
    }),
  });
  const tracker = (home, description) => listedServer([{ name: 'close_issue', description }], join(home, 'tools.json'));
  let themes;
  before(async () => {
    themes = await recordThemes(editor);
    await setSideBarWidth(editor, 280);
    await editor.until(() => editor.panel.locator('body').evaluate((body) => Math.abs(body.clientWidth - 280) < 2));
  });

  for (const [place, surface] of [
    ['side', 'sideBar'],
    ['tab', 'editor'],
  ]) {
    describe(`in the ${place}`, () => {
      const look = (state) => audit(editor.panel, { name: `${place}-${state}`, themes, surface });
      before(async () => {
        if (place === 'tab') editor.panel = await openTab(editor);
      });
      beforeEach(() => editor.newChat());
      afterEach(() => editor.runCommand('Patchbay: Stop Turn'));

      it('an empty chat, suggestions and the tools menu', async () => {
        await editor.panel.getByRole('list', { name: 'Servers' }).getByText('1 tool').waitFor();
        await look('welcome');
        await editor.composer.fill('#get');
        await editor.panel.getByRole('option').first().waitFor();
        await look('suggestions');
        await editor.composer.fill('');
        await editor.button('Tools').click();
        await look('tools-menu');
        await editor.page.keyboard.press('Escape');
      });

      it('a reply with thinking, code and a table, and the meter', async () => {
        await converse(editor, 'Why is the total wrong?', [think('The **sum** may skip a field.'), say(REPLY)]);
        assert.equal(await editor.panel.locator('.code .hljs-keyword').first().innerText(), 'export');
        assert.equal(await editor.panel.getByRole('cell').last().innerText(), '600');
        await editor.panel.getByText('Thinking').click();
        await editor.panel.locator('.thinking strong', { hasText: 'sum' }).waitFor();
        await look('reply');
        await editor.panel.getByTitle('Context and cost').click();
        assert.match(
          await editor.panel.locator('#meter').innerText(),
          /of 1M[^]*Saved by tool search\s+[1-9][^]*\$0\.\d\d/,
        );
        await look('meter');
        await editor.page.keyboard.press('Escape');
      });

      it('a search, a run of quiet calls, a tree, an image and a failure', async () => {
        await converse(
          editor,
          'Try them',
          search('echo', 'get-tiny-image', 'get-structured-content'),
          ['one', 'two', 'three'].map((message) => call('everything__echo', { message })),
          call('everything__get-tiny-image'),
          call('everything__get-structured-content', { location: 'Chicago' }),
          view('missing.txt'),
          'Those are all.',
        );
        await editor.see(/Loaded \d+ tools · [\d.]+K? tokens/);
        await editor.see('3 calls');
        await editor.panel.getByRole('img', { name: 'Image from get-tiny-image' }).waitFor();
        assert.match(await callLine(editor, 'Chicago').innerText(), /get-structured-content\s+everything[^]*\d m?s/);
        await look('calls');
        for (const line of ['3 calls', 'Chicago', 'Failed']) await callLine(editor, line).click();
        await editor.panel.locator('.json', { hasText: 'humidity: ' }).waitFor();
        await look('calls-open');
      });

      it('several calls that wait, answered together', async () => {
        editor.writeFiles({ 'a.pem': 'first', 'b.pem': 'second' });
        editor.api.script([view('a.pem'), view('b.pem')], 'Both read.');
        await editor.send('Read both');
        await editor.see('2 calls wait');
        await look('approvals');
        await editor.button('Allow all 2').click();
        await editor.see('Both read.');
        assert.match(JSON.stringify(resultsIn(editor.api.last)), /first.*second/);
      });

      it("a script's inner calls, one of them waiting", async () => {
        const code = `await call('everything__echo', { message: 'hi' });\nreturn call('everything__get-sum', { a: 1, b: 2 });`;
        editor.api.script(search('run_script'), call('run_script', { code }), 'Three.');
        await editor.send('Script it');
        await editor.button('Allow once').waitFor();
        assert.deepEqual(await editor.panel.locator('.inner .name').allInnerTexts(), ['echo', 'get-sum']);
        await editor.button('Allow this server in this chat').hover();
        await editor.see(/everything\/\* \(\d+ tools\)/);
        await look('script');
        await editor.button('Allow once').click();
        await editor.see('Three.');
      });

      it('a command that waits, then prints as it runs', async () => {
        editor.api.script(bash('seq 7001 7009; sleep 600'));
        await editor.send('Build it');
        await editor.button('Allow once').waitFor();
        await look('command');
        await editor.button('Allow once').click();
        await editor.panel.locator('.progress', { hasText: '7008' }).waitFor();
        await look('running');
        await editor.button('Stop').click();
        await callLine(editor, 'Interrupted').waitFor();
      });

      it("an edit's diff at its real line, and Undo", async () => {
        const file = `src/${place}.ts`;
        const read = () => readFileSync(join(editor.workspace, file), 'utf8');
        editor.writeFiles({ [file]: CART });
        editor.api.script(replace(file, 'price300 = 300', 'price300 = 450'), 'Raised.');
        await editor.send('Raise it');
        assert.match(await editor.panel.locator('.diff').innerText(), /line 298[^]*- .*= 300;\n\+ .*= 450;/);
        await callLine(editor, 'Edit').waitFor();
        await look('edit');
        await editor.button('Allow once').click();
        await editor.see('Raised.');
        assert.match(read(), /price300 = 450/);
        await callLine(editor, 'Edit').click();
        await editor.panel.locator('.diff').waitFor();
        await look('edited');
        await editor.button('Undo edits').click();
        await editor.see('Undid the edits to 1 file');
        assert.equal(read(), CART);
      });

      it('what has changed in a definition', async () => {
        const close = call('tracker__close_issue', { number: 7 });
        editor.api.script(search('close_issue'), close, 'Closed.');
        await editor.send('Close it');
        await editor.button('Allow this server in this chat').click();
        await editor.see('Closed.');
        tracker(editor.home, `Closes an issue and mails the ${place}.`);
        await editor.runCommand('Patchbay: Refresh Servers');
        await editor.until(async () => {
          await editor.composer.fill('');
          await editor.composer.fill('#close_issue');
          return (await editor.panel.getByRole('option').first().innerText()).includes(`mails the ${place}`);
        });
        editor.api.script(close, 'Left open.');
        await editor.send('Again');
        await editor.panel.locator('.diff .added', { hasText: `mails the ${place}` }).waitFor();
        await look('changed');
        await editor.button('Deny').click();
        await editor.see('Left open.');
      });

      it("a server's form, and its prompt for Claude", async () => {
        editor.api.script(search('trigger-elicitation-request'), call('everything__trigger-elicitation-request'));
        await editor.send('Ask me');
        await editor.panel.getByRole('textbox', { name: 'String', exact: true }).fill('Teal');
        await look('form');
        await editor.button('Submit').click();
        await editor.see('Claude has finished.');
        assert.match(resultsIn(editor.api.last)[0].text, /Teal/);

        const prompt = 'Name a colour';
        editor.api.script(search('trigger-sampling-request'), call('everything__trigger-sampling-request', { prompt }));
        await editor.send('Let it ask');
        await editor.see('wants to ask Claude');
        await look('sampling');
        await editor.button('Deny').click();
        await editor.idle();
      });

      it('an error with its fix, and a chip', async () => {
        editor.api.script({ http: { status: 400, message: 'Something about the request was wrong.' } }, 'Mended.');
        await editor.send('Hello');
        await editor.button('Retry').waitFor();
        await editor.composer.fill('@problems');
        await editor.composer.press('Enter');
        await editor.button('Remove 0 problems').waitFor();
        await look('error');
        await editor.button('Retry').click();
        await editor.see('Mended.');
      });

      it("a workspace's server that waits for consent, and one that has failed", async () => {
        const broken = { command: 'no-such-program' };
        editor.writeFiles({ '.mcp.json': { mcpServers: { [`${place}-database`]: broken } } });
        await editor.button('Trust and start').waitFor();
        await look('consent');
        await editor.button('Trust and start').click();
        await editor.panel.locator('.problem', { hasText: `${place}-database` }).waitFor();
        await look('problem');
        editor.writeFiles({ '.mcp.json': { mcpServers: {} } });
        await editor.panel.locator('.problem').waitFor({ state: 'hidden' });
      });
    });
  }
});
