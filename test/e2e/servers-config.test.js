import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { useEditor } from '../support/editor/index.js';
import { writeFiles } from '../support/editor/profile.js';
import { ServersView } from '../support/editor/servers-view.js';
import { watched } from '../support/editor/watched-server.js';
import { scratchFolder } from '../support/scratch.js';
import { memoryServer } from '../support/servers.js';

const newServer = () => watched(memoryServer(join(scratchFolder(), 'memory.jsonl')));

describe('configuring servers in the editor', () => {
  const editor = useEditor({ viewport: { width: 1280, height: 1100 }, env: { DEMO_TOKEN: 'made-up-token-1' } });
  const view = new ServersView(editor);
  const inWorkspace = (name) => readFileSync(join(editor.workspace, name), 'utf8');
  const userSettings = () => readFileSync(join(editor.profile.userData, 'User/settings.json'), 'utf8');
  const picker = () => editor.page.locator('.quick-input-widget');
  const notice = (text) => editor.page.locator('.notifications-toasts').getByText(text).waitFor();

  async function add(snippet, place, name) {
    await editor.runCommand('Patchbay: Add Server');
    await editor.answerPrompt('Add MCP Server', snippet);
    await picker().getByRole('option', { name: place }).click();
    await editor.answerPrompt('Add MCP Server: name', name);
  }

  before(() => view.open());
  afterEach(() => editor.page.keyboard.press('Escape'));

  it('offers Import and Add while there is no server', async () => {
    for (const name of ['Import Servers', 'Add Server'])
      await editor.page.locator('.welcome-view').getByRole('button', { name }).waitFor();
    await editor.screenshot('servers-welcome');
  });

  it('starts an entry of .mcp.json only after consent, with its variables filled in', async () => {
    const { entry, starts } = newServer();
    const env = { TOKEN: '${DEMO_TOKEN}', MODE: '${UNSET:-calm}', ROOT: '${workspaceFolder}', PORT: 8123 };
    const text = `{ // ours\n"mcpServers": {\n"shared": ${JSON.stringify({ ...entry, env })},\n},\n}`;
    editor.writeFiles({ '.mcp.json': Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le') });
    await view.reaches('shared', 'needs consent');
    await editor.see('Gets from your environment: DEMO_TOKEN');
    await editor.screenshot('servers-consent');
    assert.deepEqual(starts(), []);

    await view.click('Review');
    await editor.page.getByRole('dialog').getByRole('button', { name: 'Allow' }).click();
    await view.reaches('shared', 'idle');
    const { TOKEN, MODE, ROOT, PORT } = starts()[0].env;
    assert.deepEqual([TOKEN, MODE, ROOT, PORT], ['made-up-token-1', 'calm', editor.workspace, '8123']);
  });

  it('keeps the servers of a file that no longer parses, and never writes to it', async () => {
    const broken = '{ "mcpServers": {\n';
    editor.writeFiles({ '.mcp.json': broken });
    await editor.page
      .locator('.tree-explorer-viewlet-tree-view .message')
      .getByText(/Line 2, column 1/)
      .waitFor();
    await view.reaches('shared', 'idle');
    await add('node other.js', /^\.mcp\.json/, 'other');
    await notice('.mcp.json was left as it is');
    assert.equal(inWorkspace('.mcp.json'), broken);
    await editor.runCommand('View: Close All Editors');
  });

  it('marks a bad entry at its line, and stops only that one', async () => {
    const { entry } = newServer();
    editor.writeFiles({
      '.mcp.json': `{\n  "mcpServers": {\n    "good": ${JSON.stringify(entry)},\n    "bad": {\n      "command": "node",\n      "args": "server.js"\n    }\n  }\n}\n`,
    });
    await view.reaches('good', 'needs consent');
    await editor.runCommand('Problems: Focus on Problems View');
    const problems = editor.page.locator('.markers-panel');
    await problems.getByRole('treeitem', { name: /bad: "args" must be a list of strings.* line 6 / }).click();
    // This one comes from the schema, by way of the editor's JSON support.
    await problems.getByRole('treeitem', { name: /Incorrect type\. Expected "array".* line 6 / }).waitFor();
    await view.reaches('bad', 'invalid');
    await editor.screenshot('servers-diagnostic');
    await editor.button('Trust and start').click();
    await view.reaches('good', 'idle');
    await editor.runCommand('View: Close All Editors');
    editor.writeFiles({ '.mcp.json': '{\n  // Ours.\n  "mcpServers": {}\n}\n' });
    await view.row('good').waitFor({ state: 'hidden' });
  });

  it('asks for the inputs of .vscode/mcp.json, and reads its envFile', async () => {
    const { entry, starts } = newServer();
    editor.writeFiles({
      '.env': 'REGION=north\r\n',
      '.vscode/mcp.json': {
        inputs: [{ type: 'promptString', id: 'pin', description: 'Your PIN', password: true }],
        servers: {
          asking: { ...entry, type: 'stdio', env: { PIN: '${input:pin}' }, envFile: '${workspaceFolder}/.env' },
        },
      },
    });
    await view.reaches('asking', 'needs consent');
    await editor.button('Trust and start').click();
    await editor.answerPrompt('asking: pin', 'made-up-pin-2');
    await view.reaches('asking', 'idle');
    const { PIN, REGION } = starts()[0].env;
    assert.deepEqual([PIN, REGION], ['made-up-pin-2', 'north']);
  });

  it('adds a command line to .mcp.json, keeping its comment and leaving the secret out', async () => {
    const { entry, starts } = newServer();
    const words = [entry.command, ...entry.args].map((word) => `"${word}"`).join(' ');
    await add(`API_KEY=made-up-key-3 ${words}`, /^\.mcp\.json/, 'typed');
    await notice('Added typed. 1 secret went into secret storage');
    await view.reaches('typed', 'idle');
    await editor.screenshot('servers-added');
    assert.equal(starts()[0].env.API_KEY, 'made-up-key-3');
    assert.match(inWorkspace('.mcp.json'), /\/\/ Ours\./);
    assert.deepEqual(parse(inWorkspace('.mcp.json')).mcpServers.typed, {
      ...entry,
      env: { API_KEY: '${input:API_KEY}' },
    });
  });

  it("adds a README's snippet to the user's settings, and asks for what it leaves blank", async () => {
    const { entry, starts } = newServer();
    const snippet = { mcpServers: { notes: { ...entry, env: { NOTES_TOKEN: '<YOUR_TOKEN>' } } } };
    await add(JSON.stringify(snippet), /^User settings/, 'notes');
    await editor.answerPrompt('notes: NOTES_TOKEN', 'made-up-token-4');
    await view.reaches('notes', 'idle');
    assert.equal(starts()[0].env.NOTES_TOKEN, 'made-up-token-4');
    assert.deepEqual(parse(userSettings())['patchbay.mcpServers'].notes.env, { NOTES_TOKEN: '${input:NOTES_TOKEN}' });
  });

  it('removes a server from its file', async () => {
    await view.choose('typed', 'Remove Server');
    await editor.page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click();
    await view.row('typed').waitFor({ state: 'hidden' });
    assert.deepEqual(parse(inWorkspace('.mcp.json')), { mcpServers: {} });
  });

  it("imports other hosts' servers with their deny rules, and no approval or written secret", async () => {
    const [desktop, cline] = [newServer(), newServer()];
    writeFiles(editor.home, {
      '.config/Claude/claude_desktop_config.json': {
        mcpServers: { desktop: { ...desktop.entry, env: { SERVICE_TOKEN: 'made-up-token-5' } } },
      },
      '.cline/mcp.json': { mcpServers: { cline: { ...cline.entry, autoApprove: ['read_graph'] } } },
      '.codex/config.toml': '[mcp_servers.codex]\ncommand = "demo"\nenabled = false\n',
      '.claude/settings.json': { permissions: { allow: ['mcp__desktop'], deny: ['mcp__desktop__delete_entities'] } },
    });
    await editor.runCommand('Patchbay: Import Servers');
    await picker().getByText('without autoApprove').waitFor();
    await editor.screenshot('servers-import');
    await picker().getByRole('button', { name: 'OK' }).click();
    await notice('Imported 3 servers, 1 deny rule and 1 secret.');
    await view.reaches('desktop', 'idle');
    await view.reaches('cline', 'idle');
    await view.reaches('codex', 'disabled');
    assert.equal(desktop.starts()[0].env.SERVICE_TOKEN, 'made-up-token-5');
    assert.deepEqual(parse(userSettings())['patchbay.permissions'], { deny: ['desktop/delete_entities'] });
    assert.doesNotMatch(userSettings(), /made-up-token|autoApprove/);
  });
});
