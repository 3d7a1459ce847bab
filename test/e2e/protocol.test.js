import assert from 'node:assert/strict';
import { basename } from 'node:path';
import { demo } from '../support/demo.js';
import { useEditor } from '../support/editor/index.js';
import { call, resultsIn, search } from '../support/fake-api/index.js';
import { converse } from '../support/panel/index.js';
import { forBrowser, Remote } from '../support/remote.js';
import { everythingServer, fixtureServer, useListening } from '../support/servers.js';

describe('the protocol in the installed extension', () => {
  const sse = useListening(everythingServer('sse'), '/sse');
  const modernHttp = useListening(fixtureServer('modern', 'http'));
  const own = demo();
  const remote = new Remote();
  before(() => remote.listen());
  after(() => remote.close());
  const editor = useEditor({
    settings: () => ({
      'patchbay.mcpServers': {
        sse,
        modernHttp,
        modern: fixtureServer('modern'),
        demo: own.entry,
        remote: { url: remote.url },
      },
      'patchbay.permissions': { allow: ['*/*'] },
    }),
  });
  const results = () => resultsIn(editor.api.last).map(({ text }) => text);

  before(() => editor.panel.getByRole('list', { name: 'Servers' }).getByText('tools').nth(4).waitFor());
  beforeEach(() => editor.newChat());

  it("reaches both eras over every transport, and brings a server's instructions and its roots", async () => {
    const sum = { a: 40, b: 2 };
    const calls = [call('modern__sum', sum), call('modernHttp__sum', sum), call('sse__get-sum', sum)];
    await converse(editor, 'Ask #modern__sum', [...calls, call('demo__roots')], 'Done.');
    assert.match(results().join('|'), /^42\|42\|.*is 42/);
    assert.equal(JSON.parse(results()[3]).roots[0].name, basename(editor.workspace));
    assert.match(JSON.stringify(editor.api.last.messages), /Be modern/);
  });

  it("shows a call's progress, and cancels it on Stop", async () => {
    editor.api.script(call('demo__hang'));
    await editor.send('Wait');
    await editor.see('Hanging on');
    await editor.screenshot('protocol-progress');
    await editor.button('Stop').click();
    await editor.until(() => own.count('cancelled') === 1);
  });

  it('follows a task through its question', async () => {
    editor.api.script(call('modern__task'), 'Greeted.');
    await editor.send('Begin');
    await editor.panel.getByRole('textbox', { name: 'name' }).fill('Al');
    await editor.button('Submit').click();
    await editor.see('Greeted.');
    assert.deepEqual(results(), ['"Hello, Al"']);
  });

  it('shows the address of a page, and opens it only on a click', async () => {
    const url = `${forBrowser(remote.url)}/pay`;
    const pay = call('demo__ask', { mode: 'url', message: 'Pay here', elicitationId: '1', url });
    remote.intercept = async (request, response) => request.url.endsWith('/pay') && response.end('Thank you');
    editor.api.script(pay, 'Left unpaid.');
    await editor.send('Buy it');
    await editor.panel.locator('.card pre', { hasText: url }).waitFor();
    await editor.screenshot('protocol-address');
    await editor.button('Decline').click();
    await editor.see('Left unpaid.');
    assert.deepEqual([results(), editor.page.context().pages().length], [['[{"action":"decline"}]'], 1]);

    editor.api.script(pay, 'All paid.');
    await editor.send('Buy it after all');
    const opened = editor.page.context().waitForEvent('page');
    await editor.button('Open in browser').click();
    const page = await opened;
    await page.getByText('Thank you').waitFor();
    await page.close();
    await editor.see('All paid.');
    assert.deepEqual(results(), ['[{"action":"accept"}]']);
  });

  it('lets a server ask Claude, once that is allowed', async () => {
    editor.api.script(call('sse__trigger-sampling-request', { prompt: 'Name a colour' }), 'Teal', 'It was told.');
    await editor.send('Let it ask');
    await editor.button('Allow once').click();
    await editor.see('It was told.');
    assert.match(results()[0], /Teal/);
  });

  it('finds a tool that a server adds in mid-chat', async () => {
    await converse(editor, 'Grow', call('demo__add', { name: 'sprout' }), 'Grown.');
    await editor.until(async () => {
      await editor.composer.fill('');
      await editor.composer.fill('#sprout');
      return editor.panel
        .getByRole('option', { name: 'sprout' })
        .waitFor({ timeout: 2000 })
        .then(
          () => true,
          () => false,
        );
    });
    const result = { content: [{ type: 'text', text: 'Sprouted' }] };
    await converse(editor, 'Use it', search('demo__sprout'), call('demo__sprout', { result }), 'Used.');
    assert.deepEqual(results(), ['Sprouted']);
  });

  it('renews a session that the server has forgotten, and runs the call once', async () => {
    await converse(editor, 'Ask', call('remote__echo'), 'Asked.');
    remote.sessions.clear();
    await converse(editor, 'Again', call('remote__echo'), 'Asked again.');
    assert.deepEqual([results(), remote.count('echo')], [['{}'], 2]);
  });

  it('lets Claude list and read resources', async () => {
    editor.api.script(call('list_resources'), call('read_resource', { server: 'modern', uri: 'note://motd' }), 'Read.');
    await editor.send('Look around');
    await editor.button('Allow once').click();
    await editor.see('Read.');
    assert.match(JSON.stringify(editor.api.last.messages), /note:\/\/motd.*Be kind/);
  });

  it('says why a server crashed, repeats no call, and goes on', async () => {
    await converse(editor, 'Break it', call('demo__crash'), 'It broke.');
    assert.match(results()[0], /exited with code 7.*out of luck/s);
    await converse(editor, 'Again', call('demo__echo'), 'It is back.');
    assert.deepEqual([results(), own.count('crash')], [['{}'], 1]);
  });
});
