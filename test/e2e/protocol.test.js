import assert from 'node:assert/strict';
import { basename } from 'node:path';
import { demo } from '../support/demo.js';
import { useEditor } from '../support/editor/index.js';
import { call, resultsIn } from '../support/fake-api/index.js';
import { converse } from '../support/panel/index.js';
import { everythingServer, fixtureServer, useListening } from '../support/servers.js';

describe('the protocol in the installed extension', () => {
  const sse = useListening(everythingServer('sse'), '/sse');
  const modernHttp = useListening(fixtureServer('modern', 'http'));
  const own = demo();
  const editor = useEditor({
    settings: () => ({
      'patchbay.mcpServers': { sse, modernHttp, modern: fixtureServer('modern'), demo: own.entry },
      'patchbay.permissions': { allow: ['*/*'] },
    }),
  });
  const results = () => resultsIn(editor.api.last).map(({ text }) => text);

  before(() => editor.panel.getByRole('list', { name: 'Servers' }).getByText('tools').nth(3).waitFor());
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

  it('shows the address of a page before it opens it', async () => {
    // code-server takes 127.0.0.1 for a port to forward, and opens its proxy instead.
    const url = `${editor.api.url.replace('127.0.0.1', 'site.localhost')}/pay`;
    editor.api.script(call('demo__ask', { mode: 'url', message: 'Pay here', elicitationId: '1', url }), 'Left unpaid.');
    await editor.send('Buy it');
    await editor.panel.locator('.card pre', { hasText: url }).waitFor();
    await editor.screenshot('protocol-address');
    await editor.button('Decline').click();
    await editor.see('Left unpaid.');
    assert.deepEqual([results(), editor.page.context().pages().length], [['[{"action":"decline"}]'], 1]);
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
