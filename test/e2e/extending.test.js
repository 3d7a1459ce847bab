import assert from 'node:assert/strict';
import { entry, useWebServers } from '../support/custom-tools.js';
import { useEditor } from '../support/editor/index.js';
import { call, resultsIn, search } from '../support/fake-api/index.js';
import { skillText } from '../support/skills.js';
import { startDisplay } from '../support/x-display.js';

const TOKEN = 'made-up-tracker-token';

describe('custom tools, skills and computer use in the installed extension', () => {
  const serve = useWebServers();
  let display;
  before(async function () {
    this.timeout(600_000);
    display = await startDisplay('800x500x24');
  });
  after(() => display.stop());
  const editor = useEditor({
    env: () => ({ XAUTHORITY: display.XAUTHORITY }),
    files: {
      'poem.txt': 'one two three\n',
      '.agents/skills/release-notes/SKILL.md': skillText('release-notes', 'Use for: release notes', 'Always rhyme.'),
      '.agents/skills/draft/SKILL.md': '---\nname: draft\n---\n',
    },
    workspaceSettings: () => ({
      'patchbay.computerDisplay': display.name,
      'patchbay.customTools': [entry('count_words', ['path'], { command: ['wc', '-w', '${arg:path}'] })],
    }),
  });
  const allow = () => editor.button('Allow once').click();
  const hasToolset = () => editor.api.last.tools.some(({ type }) => type === 'computer_toolset_20260801');

  async function resultsAt(answer) {
    await editor.see(answer);
    await editor.idle();
    return resultsIn(editor.api.last);
  }

  it("runs a workspace's command after consent and approval", async () => {
    await editor.see('Runs: wc -w ${arg:path}');
    await editor.screenshot('consent to a custom tool');
    await editor.button('Trust and start').click();
    await editor.button('Trust and start').waitFor({ state: 'hidden' });
    editor.api.script(search('count_words'), call('count_words', { path: 'poem.txt' }), 'Three words.');
    await editor.send('How long is the poem?');
    await editor.button('Allow once').waitFor();
    await editor.see('wc -w poem.txt');
    await editor.screenshot('approval of a custom tool');
    await allow();
    assert.equal((await resultsAt('Three words.'))[0].text.trim(), '3 poem.txt');
    assert.ok(!hasToolset(), 'a workspace cannot turn on computer use');
  });

  it("asks for an HTTP tool's secret, and shows why another entry is off", async () => {
    const { origin, requests } = await serve(({ headers }, response) => response.end(`Got ${headers.authorization}`));
    const http = { url: `${origin}/tickets/\${arg:id}`, headers: { Authorization: '${input:token}' } };
    await editor.setSettings({
      'patchbay.customTools': [entry('get_ticket', ['id'], { http }), entry('list_all', [], { command: 'ls -l' })],
    });
    await editor.panel.getByText('Your custom tool list_all is off').click();
    await editor.see('"command" must be a list');
    await editor.button('Enter Secret').waitFor();
    await editor.screenshot('problems of custom tools');
    await editor.button('Enter Secret').click();
    await editor.answerPrompt('get_ticket: token', TOKEN);
    await editor.button('Enter Secret').waitFor({ state: 'hidden' });

    editor.api.script(search('get_ticket'), call('get_ticket', { id: '7' }), 'Ticket read.');
    await editor.send('Read ticket 7');
    await allow();
    assert.equal((await resultsAt('Ticket read.'))[0].text, 'Got [secret]');
    assert.deepEqual([requests[0].url, requests[0].headers.authorization], ['/tickets/7', TOKEN]);
    await editor.setSettings({ 'patchbay.customTools': undefined });
  });

  it('loads a skill by /name and keeps it through compaction, and lists a skipped one', async () => {
    await editor.newChat();
    await editor.panel.getByText('Skipped 1 skill').click();
    await editor.see('draft/SKILL.md: Its front matter needs a description');
    await editor.composer.pressSequentially('/rel');
    await editor.panel.getByRole('option', { name: /release-notes/ }).waitFor();
    await editor.screenshot('a skill in the composer');
    editor.api.script(
      'Notes, in verse.',
      'THE SUMMARY',
      call('use_skill', { name: 'release-notes' }),
      'Still in verse.',
    );
    await editor.send('/release-notes for v2');
    await resultsAt('Notes, in verse.');
    assert.match(JSON.stringify(editor.api.last.messages), /Always rhyme.*for v2/);

    await editor.send('/compact ');
    await editor.see('into a summary');
    await editor.idle();
    await editor.send('And v3?');
    assert.match((await resultsAt('Still in verse.'))[0].text, /Always rhyme/);
    assert.match(JSON.stringify(editor.api.last.messages[0]), /THE SUMMARY.*Always rhyme/);
    await editor.screenshot('a skill in use');
    editor.writeFiles({ '.agents/skills/draft/SKILL.md': skillText('draft') });
    await editor.panel.getByText('Skipped 1 skill').waitFor({ state: 'hidden' });
  });

  it('shows a screenshot in its card, and clicks a real button', async () => {
    const look = ['-geometry', '400x200+0+0', '-bg', 'lightblue', '-buttons', 'Ship it:7', 'Version 2 is ready.'];
    const dialog = await display.open('xmessage', 'xmessage', ...look);
    await editor.newChat();
    await editor.setSettings({ 'patchbay.computerDisplay': 'nonsense' });
    await editor.see('Computer use is off');
    await editor.setSettings({ 'patchbay.computerDisplay': display.name });
    await editor.panel.getByText('Computer use is off').waitFor({ state: 'hidden' });
    editor.api.script(
      call('computer', { action: 'screenshot' }),
      call('computer', { action: 'left_click', coordinate: [25, 187] }),
      'Shipped.',
    );
    await editor.send('Press the button');
    await allow();
    const image = editor.panel.getByRole('img', { name: 'Image from computer' });
    await editor.until(async () => (await image.evaluate((element) => element.naturalWidth)) === 800);
    await editor.button('Allow once').waitFor();
    assert.ok(!dialog.hasEnded());
    await editor.screenshot('computer use');
    await allow();
    await resultsAt('Shipped.');
    assert.ok(hasToolset());
    assert.equal((await dialog.exited)[0], 7);
  });
});
