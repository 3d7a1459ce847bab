import assert from 'node:assert/strict';
import { useEditor } from '../support/editor/index.js';
import { say, serverCall, serverResult } from '../support/fake-api/index.js';
import { makeImage } from '../support/images.js';
import { audit, recordThemes } from '../support/panel/audit.js';
import { bash, callLine, converse, draftIs, openFile, paste, pickerRow, sent } from '../support/panel/index.js';
import { everythingServer } from '../support/servers.js';

describe('the composer', () => {
  const editor = useEditor({
    files: {
      'src/shop/basket.txt': 'oat milk\nrye bread\ngreen tea\n',
      'broken.json': '{ "a": 1 "b": 2 }',
      '.env': 'TOKEN=made-up',
      'private.txt': 'not for Claude',
      'scratch.txt': '',
      'docs/environment.md': '',
    },
    homeFiles: {
      '.claude/skills/haiku/SKILL.md': '---\nname: haiku\ndescription: Writes haiku\n---\nCount syllables.',
    },
    settings: {
      'patchbay.mcpServers': { demo: everythingServer() },
      'patchbay.permissions': { deny: ['read(private.txt)'] },
    },
  });
  const press = (key) => editor.page.keyboard.press(key);
  const chips = () => editor.panel.getByRole('list', { name: 'Attached' });
  const chip = (text) => chips().getByText(text).waitFor();
  let themes;
  const look = (state) => audit(editor.panel, { name: `composer-${state}`, themes, surface: 'sideBar' });

  async function choose(typed, expected) {
    await editor.composer.pressSequentially(typed);
    await editor.panel.getByRole('option', { selected: true }).filter({ hasText: expected }).waitFor();
    await press('Enter');
  }

  async function sendAsItIs() {
    editor.api.script('Got it.');
    await editor.composer.press('Enter');
    await editor.see('Got it.');
  }

  before(async () => {
    themes = await recordThemes(editor);
    await editor.see(/\d+ tools/);
  });
  beforeEach(() => editor.newChat());

  it('attaches a file, a folder and a resource after @, fuzzy-matched', async () => {
    await choose('Compare @bskt', 'basket.txt');
    await choose('@shop/', /^shop\//);
    await choose('@architecture', 'architecture.md');
    await draftIs(editor, 'Compare @src/shop/basket.txt @src/shop/ ');
    await sendAsItIs();
    for (const text of [/rye bread/, /holds:\\nbasket.txt/, /Everything Server/]) assert.match(sent(editor), text);
    assert.equal(await chips().count(), 0);
  });

  it('takes a prompt with its arguments and a skill after /', async () => {
    await choose('/argsp', 'args-prompt');
    await editor.answerPrompt('args-prompt: city', 'Lisbon');
    await editor.answerPrompt('args-prompt: state', '');
    await chip('/demo:args-prompt');
    await editor.composer.fill('/haiku about rain');
    await sendAsItIs();
    for (const text of [/Lisbon/, /Count syllables/, /about rain/]) assert.match(sent(editor), text);
  });

  it('runs a command after /, and brings back the last message with the up arrow', async () => {
    await converse(editor, 'First words', 'Heard.');
    await editor.composer.press('ArrowUp');
    await draftIs(editor, 'First words');
    await editor.composer.fill('');
    await choose('/new', 'Start a new chat');
    await editor.panel.getByRole('heading', { name: 'Patchbay' }).waitFor();
    assert.equal(editor.api.requests.length, 1);
  });

  it('offers a likely secret after @ only by its whole name', async () => {
    await choose('@env', 'environment.md');
    await editor.composer.fill('');
    await choose('@.env', '.env');
    await chip('.env');
  });

  it('does not send a command with words after it to Claude', async () => {
    await editor.composer.fill('/compact the tests');
    await editor.composer.press('Enter');
    await editor.see('/compact takes no words after it.');
    assert.equal(editor.api.requests.length, 0);
  });

  it('denies on Enter in the reason box, and keeps both Enters from the editor’s keybindings', async () => {
    editor.api.script(bash('touch marker'), 'Understood.');
    const reason = editor.panel.getByLabel('Reason for Claude');
    const passedOn = await editor.keysPassedOn(async () => {
      await editor.send('Go');
      await reason.fill('Not now');
      await reason.press('Enter');
      await editor.see('Understood.');
    });
    assert.deepEqual(passedOn, []);
    assert.match(sent(editor), /denied it, saying: Not now/);
  });

  it('names a tool after #, with the arrows, Escape and Tab', async () => {
    await editor.composer.fill('#get');
    await editor.panel.getByRole('option').nth(1).waitFor();
    await press('ArrowDown');
    assert.equal(await editor.panel.getByRole('option').nth(1).getAttribute('aria-selected'), 'true');
    await press('Escape');
    await editor.panel.getByRole('listbox').waitFor({ state: 'hidden' });
    await editor.composer.pressSequentially('sum');
    await editor.panel.getByRole('option', { selected: true }).filter({ hasText: 'get-sum' }).waitFor();
    await press('Tab');
    await draftIs(editor, '#demo__get-sum ');
    await sendAsItIs();
    assert.match(JSON.stringify(editor.api.last.tools), /demo__get-sum/);
  });

  it('offers the selection as a chip, which can be removed', async () => {
    await openFile(editor, 'basket.txt');
    await press('Shift+End');
    await editor.button('Remove basket.txt:1').click();
    await converse(editor, 'Without', 'Fine.');
    assert.doesNotMatch(sent(editor), /oat milk/);
    await openFile(editor, 'basket.txt');
    await press('Shift+ArrowRight');
    await press('Shift+End');
    await chip('basket.txt:1-2');
    await converse(editor, 'With', 'Fine.');
    assert.match(sent(editor), /oat milk\\nrye bread/);
  });

  for (const file of ['.env', 'private.txt']) {
    it(`never offers a selection in ${file}`, async () => {
      await openFile(editor, file);
      await press('Shift+End');
      await editor.page.locator('.statusbar').getByText('selected').waitFor();
      await converse(editor, 'Hello', 'Fine.');
      assert.doesNotMatch(sent(editor), /TOKEN|not for Claude/);
    });
  }

  it('sends a pasted image and PDF even if Enter follows at once, and says why it refuses another kind', async () => {
    await paste(editor, 'sheet.xlsx', 'application/zip', [1]);
    await editor.see('sheet.xlsx is not a PNG');
    await look('refused');
    await paste(editor, 'shot.png', 'image/png', makeImage(60, 40));
    await paste(editor, 'paper.pdf', 'application/pdf', Buffer.from('%PDF-1.4\n%%EOF\n'));
    await sendAsItIs();
    assert.match(sent(editor), /"image\/png".*"application\/pdf"/);
    await editor.panel.getByRole('img', { name: 'shot.png' }).waitFor();
    await look('attached');
  });

  it('changes the model and the effort', async () => {
    await editor.panel.getByTitle('Choose model').click();
    await pickerRow(editor, 'claude-haiku-5-5').click();
    await editor.button('haiku-5-5').waitFor();
    await editor.button('Effort: default').click();
    await pickerRow(editor, 'low').click();
    await editor.button('Effort: low').waitFor();
    await converse(editor, 'Hello', 'Hi.');
    assert.deepEqual([editor.api.last.model, editor.api.last.output_config.effort], ['claude-haiku-5-5', 'low']);
  });

  it('forbids tools for one message only', async () => {
    await editor.button('Tools').click();
    await editor.panel.getByRole('radio', { name: 'No tools' }).check();
    await press('Escape');
    await converse(editor, 'Just talk', 'Talking.');
    assert.deepEqual(editor.api.last.tool_choice, { type: 'none' });
    await converse(editor, 'Go on', 'Going.');
    assert.equal(editor.api.last.tool_choice, undefined);
  });

  it("switches on Anthropic's tools, and shows their results, errors and citations", async () => {
    await editor.button('Tools').click();
    for (const [i, name] of ['Web search', 'Web fetch'].entries()) {
      await editor.panel.getByRole('switch', { name }).click();
      await editor.button(`Tools, ${i + 1} on`).waitFor();
    }
    await press('Escape');
    const page = { url: 'https://example.com/tides', title: 'Tide tables' };
    const used = (name, input, content) => [serverCall(name, input), serverResult(name, content)];
    const citation = { type: 'web_search_result_location', ...page, cited_text: 'noon', encrypted_index: 'i' };
    await converse(editor, 'When is high tide?', [
      ...used('web_search', { query: 'tides' }, [{ type: 'web_search_result', ...page, encrypted_content: 'c' }]),
      ...used('web_fetch', { url: page.url }, { type: 'web_fetch_tool_result_error', error_code: 'url_not_allowed' }),
      { ...say('At noon.'), citations: [citation] },
    ]);
    for (const tool of ['web_search', 'web_fetch']) await callLine(editor, tool).click();
    for (const text of [/Tide tables\s+https/, 'url not allowed']) await editor.see(text);
    assert.equal(await editor.panel.getByRole('link', { name: page.title }).getAttribute('href'), page.url);
    await look('citations');
  });

  it('passes on a message typed during a turn after the results', async () => {
    editor.api.script(bash('printf %s%s do ne'), 'Steered.');
    await editor.send('Start');
    await editor.button('Allow once').waitFor();
    await editor.send('Use tabs');
    await draftIs(editor, '');
    await editor.button('Allow once').click();
    await editor.see('Steered.');
    assert.match(JSON.stringify(editor.api.last.messages.at(-1)), /tool_result.*done.*Use tabs/);
  });

  it('ignores Enter while an input method composes, and breaks the line on Shift+Enter', async () => {
    await editor.composer.fill('にほん');
    for (const composing of [{ isComposing: true }, { keyCode: 229 }]) {
      await editor.composer.dispatchEvent('keydown', { key: 'Enter', ...composing });
    }
    await editor.composer.press('Shift+Enter');
    await editor.page.keyboard.insertText('語');
    await sendAsItIs();
    assert.equal(editor.api.requests.length, 1);
    assert.match(sent(editor), /にほん\\n語/);
  });

  it('copies and inserts code, and opens a file at its line', async () => {
    await converse(editor, 'Show me', 'See `basket.txt:3`.\n\n```js\nlet inserted;\n```');
    await editor.button('Copy code').click();
    await editor.until(
      async () => (await editor.page.evaluate(() => navigator.clipboard.readText())) === 'let inserted;',
    );
    await editor.panel.getByRole('link', { name: 'basket.txt:3' }).click();
    await editor.page.locator('.statusbar').getByText('Ln 3, Col 1').waitFor();
    await openFile(editor, 'scratch.txt');
    await editor.button('Insert at cursor').click();
    await editor.page.locator('.view-line', { hasText: 'inserted' }).waitFor();
  });

  describe('from the editor', () => {
    it('asks about the selection and adds a file', async () => {
      await openFile(editor, 'private.txt');
      await press('ControlOrMeta+A');
      await editor.runCommand('Patchbay: Ask About Selection');
      await chip('private.txt:1');
      await openFile(editor, 'basket.txt');
      await editor.runCommand('Patchbay: Add File to Chat');
      await chip('src/shop/basket.txt');
      await sendAsItIs();
      assert.match(sent(editor), /not for Claude.*green tea/);
    });

    it('fixes a problem from its code action, and attaches all problems', async () => {
      await openFile(editor, 'broken.json');
      await editor.page.locator('.squiggly-error').waitFor();
      await press('F8');
      await press('ControlOrMeta+.');
      await editor.page.locator('.action-widget').getByText('Fix with Patchbay').waitFor();
      await press('Enter');
      await editor.see('Done.');
      assert.match(sent(editor), /broken.json:1 Error: Expected comma/);
      await choose('@problems', 'Errors and warnings');
      await chip('1 problem');
    });

    it('runs a prompt, attaches a resource and searches tools', async () => {
      await editor.composer.fill('Use');
      for (const [command, row, label] of [
        ['Run MCP Prompt', 'simple-prompt', '/demo:simple-prompt'],
        ['Attach Resource', 'features.md', 'features.md'],
      ]) {
        await editor.runCommand(`Patchbay: ${command}`);
        await pickerRow(editor, row).click();
        await chip(label);
      }
      await editor.runCommand('Patchbay: Search Tools');
      await editor.answerPrompt('Search Tools', 'sum of two numbers');
      await draftIs(editor, 'Use #demo__get-sum ');
    });
  });
});
