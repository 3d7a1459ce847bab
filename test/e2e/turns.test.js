import assert from 'node:assert/strict';
import { useEditor } from '../support/editor/index.js';
import { call, overloaded, resultsIn, say, serverCall, serverResult } from '../support/fake-api/index.js';
import { bash, callLine, converse, sent } from '../support/panel/index.js';
import { everythingServer } from '../support/servers.js';

describe('turns in the installed extension', () => {
  const editor = useEditor({
    files: { 'rows.json': Array.from({ length: 10_000 }, (_, id) => ({ id })) },
    settings: {
      'patchbay.mcpServers': { demo: everythingServer() },
      'patchbay.permissions': { allow: ['bash', 'demo/*'] },
      'patchbay.maxSteps': 4,
    },
  });
  const results = () => resultsIn(editor.api.last).map(({ text }) => text);
  const toolNames = () => editor.api.last.tools.filter((tool) => !tool.defer_loading).map(({ name }) => name);

  before(() => editor.see(/\d+ tools/));
  beforeEach(() => editor.newChat());

  it('tell the date, and calculate exactly', async () => {
    const calls = [
      call('current_date', { timezone: 'Asia/Tokyo' }),
      call('calculate', { operation: 'add', a: 0.1, b: 0.2 }),
    ];
    await converse(editor, 'Go', calls, 'Done.');
    assert.match(results().join('|'), /Asia\/Tokyo.*\|0\.3$/);
  });

  it('show a retry', async () => {
    editor.api.script(overloaded, overloaded, 'Through at last.');
    await editor.send('Go');
    await editor.see('The API is overloaded. Trying again');
    await editor.screenshot('turns-retry');
    await editor.see('Through at last.');
  });

  it('repeat a request whose stream dropped, and show none of the partial reply', async () => {
    await converse(editor, 'Go', { content: [say('Partial '.repeat(20))], fault: 'drop', after: 8 }, 'Whole.');
    await editor.see('Whole.');
    assert.doesNotMatch(await editor.panel.locator('body').innerText(), /Partial/);
  });

  it('run no call that was cut off, and say why a reply was refused', async () => {
    const cut = { content: [call('bash', {}, { json: '{"command":"touch cut' })], stop: 'max_tokens' };
    const stopDetails = { type: 'refusal', category: 'cyber', explanation: 'Not this' };
    editor.api.script(cut, { content: [say('Partial')], stop: 'refusal', stopDetails });
    await editor.send('Go');
    await editor.see('cyber: Not this');
    assert.match(sent(editor), /cut off/);
    assert.doesNotMatch(await editor.panel.locator('body').innerText(), /Partial/);
  });

  it('compact by themselves past compactAt', async () => {
    await editor.setSettings({ 'patchbay.compactAt': 10_000 });
    const bulk = () => bash('yes word | head -5000');
    await converse(editor, 'Go', [bulk(), bulk()], 'THE SUMMARY', 'Carried on.');
    await editor.setSettings({ 'patchbay.compactAt': undefined });
    assert.match(sent(editor), /THE SUMMARY/);
    assert.doesNotMatch(sent(editor), /word\\nword/);
  });

  it('pause after maxSteps, and go on with a click', async () => {
    editor.api.script(...Array.from({ length: 4 }, () => call('current_date')), 'Went on.');
    await editor.send('Go');
    await editor.see('Paused after 4 steps');
    await editor.button('Continue').click();
    await editor.see('Went on.');
  });

  it('keep a big result outside the context, and answer a query on it', async () => {
    const query = (body) =>
      call('read_result', { handle: /stored as (r\w+)/.exec(JSON.stringify(body))[1], query: 'data.length' });
    await converse(editor, 'Count the rows', bash('cat rows.json'), query, 'Counted.');
    assert.deepEqual(results(), ['10000']);
    assert.doesNotMatch(sent(editor), /id\W+5000\b/);
  });

  it('end a command at its timeout, and run a longer one as a job', async () => {
    await editor.setSettings({ 'patchbay.shellTimeout': 2 });
    await converse(editor, 'Wait', bash('sleep 300'), 'Too slow.');
    assert.match(results()[0], /Stopped after 2 seconds/);
    const job = (input) => call('background_job', input);
    await converse(
      editor,
      'Serve',
      job({ action: 'start', command: 'sleep 300' }),
      job({ action: 'stop', job: 1 }),
      'Done.',
    );
    assert.match(sent(editor), /Job 1: Running.*Job 1: Ended by SIGTERM/);
  });

  it('ask in words for a tool that cannot be forced, and show that', async () => {
    await editor.button('Tools').click();
    await editor.button('Require one tool…').click();
    await editor.answerPrompt('Search Tools', 'demo__get-sum');
    await editor.see('demo__get-sum');
    await converse(editor, 'Go', 'Done.');
    await editor.see('asked in words to call demo__get-sum');
    await editor.screenshot('turns-tool-choice');
  });

  it("run code and ask the advisor on Anthropic's side, through a pause", async () => {
    await editor.button('Tools').click();
    for (const [i, name] of ['Code execution', 'Advisor'].entries()) {
      await editor.panel.getByRole('switch', { name }).click();
      await editor.button(`Tools, ${i + 1} on`).waitFor();
    }
    await editor.page.keyboard.press('Escape');
    const container = { id: 'container_1', expires_at: new Date(Date.now() + 3e5).toISOString() };
    const output = { type: 'bash_code_execution_result', stdout: '1024', stderr: '', return_code: 0, content: [] };
    const advice = [
      serverCall('advisor'),
      serverResult('advisor', { type: 'advisor_result', text: 'Check it twice.' }),
    ];
    await converse(
      editor,
      'Go',
      { content: [serverCall('bash_code_execution')], stop: 'pause_turn', container },
      {
        content: [serverResult('bash_code_execution', output), say('It ran.'), ...advice, say('Done.')],
        thinking: false,
      },
    );
    assert.equal(editor.api.last.container, container.id);
    for (const tool of ['bash_code_execution', 'advisor']) await callLine(editor, tool).click();
    for (const text of ['1024', 'Check it twice.']) await editor.see(text);
    await editor.screenshot('turns-anthropic-side');
  });

  for (const kind of ['bm25', 'regex']) {
    it(`call a tool that Anthropic's ${kind} search has found`, async () => {
      await editor.setSettings({ 'patchbay.toolSearch': `anthropic-${kind}` });
      const name = `tool_search_tool_${kind}`;
      const found = {
        type: 'tool_search_tool_search_result',
        tool_references: [{ type: 'tool_reference', tool_name: 'demo__echo' }],
      };
      const reply = [
        serverCall(name),
        serverResult(name, found, 'tool_search'),
        call('demo__echo', { message: 'found' }),
      ];
      await converse(editor, 'Go', reply, 'Done.');
      assert.deepEqual([results(), toolNames().includes(name)], [['Echo: found'], true]);
    });
  }

  it('load every tool with search off', async () => {
    await editor.setSettings({ 'patchbay.toolSearch': 'off' });
    await converse(editor, 'Go', 'Done.');
    assert.ok(toolNames().includes('demo__echo') && !toolNames().includes('search_tools'));
  });
});
