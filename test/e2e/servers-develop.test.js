import assert from 'node:assert/strict';
import { useEditor } from '../support/editor/index.js';
import { ServersView } from '../support/editor/servers-view.js';
import { call, resultsIn, search } from '../support/fake-api/index.js';

const sdk = (name) => import.meta.resolve(`@modelcontextprotocol/sdk/server/${name}.js`);
const source = (tool) => `import { url } from 'node:inspector';
import { McpServer } from '${sdk('mcp')}';
import { StdioServerTransport } from '${sdk('stdio')}';

const server = new McpServer({ name: 'mine', version: '1.0.0' });
server.registerTool('${tool}', { description: 'Says its name.' }, () => {
  debugger;
  return { content: [{ type: 'text', text: 'This is ${tool}, inspected: ' + Boolean(url()) }] };
});
server.registerTool('slow', { description: 'Takes two seconds.' }, async () => {
  await new Promise((resolve) => setTimeout(resolve, 2000));
  return { content: [{ type: 'text', text: 'In the end.' }] };
});
await server.connect(new StdioServerTransport());
`;

describe('developing a server', () => {
  const entry = { command: process.execPath, args: ['src/server.mjs'], cwd: 'mine', watch: 'src/**' };
  const editor = useEditor({
    viewport: { width: 1280, height: 1100 },
    files: { 'mine/src/server.mjs': source('first') },
    settings: { 'patchbay.permissions': { allow: ['mine/*'] }, 'patchbay.mcpServers': { mine: entry } },
  });
  const view = new ServersView(editor);
  const edit = (text) => editor.writeFiles({ 'mine/src/server.mjs': text });
  const toolbar = () => editor.page.locator('.debug-toolbar');

  async function ask(tool) {
    await editor.newChat();
    editor.api.script(search(tool), call(`mine__${tool}`), 'Called.');
    await editor.send('Call it');
  }

  async function result() {
    await editor.openChat();
    await editor.see('Called.');
    return JSON.stringify(resultsIn(editor.api.last).at(-1));
  }

  before(async () => {
    await view.open();
    await view.reaches('mine', 'idle');
    await view.unfold('mine', 'Tools');
  });

  it('lists an idle server again when its source changes, and restarts a running one', async () => {
    edit(source('second'));
    await view.row('second').waitFor();
    await view.reaches('mine', 'idle');
    await ask('second');
    assert.match(await result(), /This is second/);

    edit(source('third'));
    await view.row('third').waitFor();
    await view.reaches('mine', 'running');
  });

  it('shows the error of a bad edit, and recovers with the next', async () => {
    edit('throw new Error("Half done");');
    await view.reaches('mine', 'failed');
    await view.tree.getByText('Error: Half done').first().waitFor();
    await editor.screenshot('servers-bad-edit');
    edit(source('fourth'));
    await view.reaches('mine', 'idle');
  });

  it('attaches the debugger, with no time limit, and closes the inspector afterwards', async () => {
    await editor.setSettings({ 'patchbay.mcpServers': { mine: { ...entry, timeout: 1 } } });
    await view.choose('mine', 'Debug Server');
    await editor.page
      .locator('.part.statusbar')
      .getByLabel(/MCP server mine/)
      .or(toolbar())
      .first()
      .waitFor();
    await ask('slow');
    assert.match(await result(), /In the end/);

    await ask('fourth');
    await toolbar()
      .getByRole('button', { name: /^Continue/ })
      .waitFor();
    await editor.screenshot('servers-debug');
    await toolbar()
      .getByRole('button', { name: /^Continue/ })
      .click();
    assert.match(await result(), /This is fourth, inspected: true/);

    edit(source('fifth'));
    await view.open();
    await view.unfold('mine', 'Tools');
    await view.row('fifth').waitFor();
    await view.reaches('mine', 'debugging');
    await toolbar()
      .getByRole('button', { name: /^Disconnect/ })
      .last()
      .click();
    await view.reaches('mine', 'idle');
    await ask('slow');
    assert.match(await result(), /no answer and no progress for 1 s/);
    await editor.setSettings({ 'patchbay.mcpServers': { mine: entry } });
    await ask('fifth');
    assert.match(await result(), /This is fifth, inspected: false/);
  });
});
