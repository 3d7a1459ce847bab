import assert from 'node:assert/strict';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { useEditor } from '../support/editor/index.js';
import { ServersView } from '../support/editor/servers-view.js';
import { watched } from '../support/editor/watched-server.js';
import { call, resultsIn, search } from '../support/fake-api/index.js';
import { scratchFolder } from '../support/scratch.js';
import { everythingServer, memoryServer } from '../support/servers.js';

function isAlive({ pid }) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

describe('the Servers view', () => {
  const everything = watched(everythingServer());
  const memory = watched(memoryServer(join(scratchFolder(), 'memory.jsonl')));
  const processes = () => [...everything.starts(), ...memory.starts()];
  const editor = useEditor({
    viewport: { width: 1280, height: 1100 },
    settings: {
      'patchbay.permissions': { allow: ['everything/echo'] },
      'patchbay.mcpServers': {
        everything: everything.entry,
        memory: memory.entry,
        missing: { command: 'no-such-program' },
      },
    },
  });
  const view = new ServersView(editor);
  const sent = () => JSON.stringify(editor.api.last.messages);

  async function searchFor(query) {
    await editor.newChat();
    editor.api.script(search(query), 'Searched.');
    await editor.send('Look for it');
    await editor.see('Searched.');
    return editor.api.last.tools.map(({ name }) => name);
  }

  before(async () => {
    await view.open();
    await view.reaches('everything', 'idle');
    await view.reaches('memory', 'idle');
  });

  it("shows each server's state, cost, source and machine, and their health in the status bar", async () => {
    const machine = editor.page.url().startsWith('http') ? ` · on ${hostname()}` : '';
    const description = await view.row('memory').locator('.label-description').innerText();
    assert.match(description, new RegExp(`^idle · ~[\\d,]+ tokens · User settings${machine}$`));
    await view.reaches('missing', 'failed');
    await view.status.getByLabel('Patchbay: 2 servers ready, 0 running. missing failed').waitFor();
    await editor.screenshot('servers-view');
  });

  it('names the cause of a failure and the fix, and leads to the entry', async () => {
    await view.row('Edit Entry').waitFor();
    assert.match(await view.text(), /The command "no-such-program" was not found.* Install it, or give its full path/);
    await view.click('Edit Entry');
    await editor.page.locator('.editor-instance').getByText('no-such-program').waitFor();
    await editor.screenshot('servers-edit');
    await editor.runCommand('View: Close All Editors');
    await view.switch('missing');
    await view.reaches('missing', 'disabled');
    await view.status.getByLabel(/^Patchbay: 2 servers ready, 0 running$/).waitFor();
  });

  it('lists tools, resources and prompts without starting anything', async () => {
    const before = processes().length;
    await view.click('everything', 'Prompts');
    await view.row('completable-prompt').getByText('department, name').waitFor();
    await editor.screenshot('servers-prompts');
    await view.click('Prompts', 'Resources');
    await view.row('architecture.md').waitFor();
    await view.click('Resources', 'Tools');
    await view
      .row('echo')
      .getByText(/~\d+ tokens/)
      .waitFor();
    await editor.screenshot('servers-tools');
    assert.equal(processes().length, before);
  });

  it('hides a tool or a server from Claude while it is switched off', async () => {
    await view.switch('echo');
    assert.ok(!(await searchFor('echo')).includes('everything__echo'));
    await view.switch('echo');
    assert.ok((await searchFor('echo')).includes('everything__echo'));
    await view.click('everything');

    await view.switch('memory');
    await view.reaches('memory', 'disabled');
    assert.ok(!(await searchFor('read_graph')).includes('memory__read_graph'));
    await view.switch('memory');
    await view.reaches('memory', 'idle');
    assert.ok((await searchFor('read_graph')).includes('memory__read_graph'));
  });

  it('starts, restarts and stops a server, and shows its log', async () => {
    await view.choose('memory', 'Start Server');
    await view.reaches('memory', 'running');
    const first = memory.starts().at(-1);
    await view.choose('memory', 'Restart Server');
    await editor.until(() => !isAlive(first) && memory.starts().some(isAlive));
    await view.reaches('memory', 'running');
    await view.choose('memory', 'Show Server Log');
    await editor.page.locator('.part.panel').getByText('running on stdio').first().waitFor();
    await editor.screenshot('servers-log');
    await view.choose('memory', 'Stop Server');
    await view.reaches('memory', 'idle');
    await editor.until(() => !memory.starts().some(isAlive));
  });

  it('attaches a resource after @', async () => {
    await editor.newChat();
    await editor.composer.pressSequentially('@architecture');
    await editor.panel.getByRole('option', { name: /everything:demo.*architecture\.md/ }).click();
    await editor.panel.getByRole('list', { name: 'Attached' }).getByText('architecture.md').waitFor();
    editor.api.script('I have read it.');
    await editor.send('Summarise this');
    await editor.see('I have read it.');
    assert.match(sent(), /# Everything Server/);
  });

  it("runs a prompt after /, with the server's completions for its arguments", async () => {
    await editor.newChat();
    await editor.composer.pressSequentially('/completable');
    await editor.panel.getByRole('option', { name: /everything:completable-prompt/ }).click();
    const picker = editor.page.locator('.quick-input-widget');
    await picker.getByRole('option', { name: 'Sales' }).click();
    await picker.getByRole('option', { name: 'Eve' }).waitFor();
    await editor.screenshot('servers-completion');
    await picker.getByRole('option', { name: 'Eve' }).click();
    await editor.panel.getByRole('list', { name: 'Attached' }).getByText('completable-prompt').waitFor();
    editor.api.script('Promoted.');
    await editor.send('Go ahead');
    await editor.see('Promoted.');
    assert.match(sent(), /Please promote Eve to the head of the Sales team/);
  });

  it('starts no process after a reload, and one for the first call', async () => {
    const before = processes().length;
    await editor.reload();
    await view.open();
    await view.reaches('everything', 'idle');
    await view.reaches('memory', 'idle');
    await view.reaches('missing', 'disabled');
    assert.ok((await searchFor('echo')).includes('everything__echo'));
    await editor.until(() => !processes().some(isAlive));
    assert.equal(processes().length, before);

    editor.api.script(call('everything__echo', { message: 'awake' }), 'It woke up.');
    await editor.send('Call it');
    await editor.see('It woke up.');
    assert.match(JSON.stringify(resultsIn(editor.api.last)), /Echo: awake/);
    assert.equal(processes().length, before + 1);
    await view.reaches('everything', 'running');
  });
});
