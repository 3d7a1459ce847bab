import assert from 'node:assert/strict';
import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { useEditor } from '../support/editor/index.js';
import { resultsIn, say } from '../support/fake-api/index.js';
import { view } from '../support/files.js';
import { makeImage } from '../support/images.js';
import { bash, callLine, converse, draftIs, frameOf, openTab, pickerRow, sent } from '../support/panel/index.js';
import { addExchange, answerNumber, chatOnShow, copyChat } from '../support/panel/stored-chats.js';

describe('chats in the panel', () => {
  const editor = useEditor({ files: { 'notes.txt': 'one' }, settings: { 'patchbay.compactAt': 900_000 } });
  beforeEach(() => editor.newChat());

  async function find(query, title = query) {
    await editor.runCommand('Patchbay: Show Chats');
    await editor.page.getByPlaceholder('Search titles').fill(query);
    await editor.until(async () => (await editor.page.locator('.quick-input-list .monaco-list-row').count()) === 1);
    await pickerRow(editor, title).hover();
    return pickerRow(editor, title);
  }
  const show = async (title) => (await find(title)).click();

  async function askToRun(text, ...after) {
    editor.api.script(bash('printf %s%s r an'), ...after);
    await editor.send(text);
    await editor.button('Allow once').waitFor();
  }

  it('finds a chat by what was said, and renames, exports and deletes it', async () => {
    await converse(editor, 'Name a bird', 'A **kestrel**.');
    const { folder } = chatOnShow(editor);
    await editor.newChat();
    await (await find('kestrel', 'Name a bird')).getByLabel('Rename').click();
    await editor.answerPrompt('Rename Chat', 'Falcons');
    await editor.button('Falcons').waitFor();
    await (await find('Falcons')).getByLabel('Export to Markdown').click();
    await editor.page.locator('.view-line', { hasText: '**kestrel**' }).waitFor();
    await editor.runCommand('View: Revert and Close Editor');
    await (await find('Falcons')).getByLabel('Delete').click();
    await editor.page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
    await editor.button('Falcons').waitFor({ state: 'hidden' });
    assert.equal(existsSync(folder), false);
  });

  it('edits and retries in forks, and leaves the original', async () => {
    await converse(editor, 'Plan a trip', 'Where to?');
    await converse(editor, 'To Oslo', 'Take a coat.');
    await editor.button('Edit in a fork').last().click();
    await draftIs(editor, 'To Oslo');
    await converse(editor, 'To Rome', 'Take a hat.');
    assert.doesNotMatch(sent(editor), /Oslo/);
    editor.api.script('Take sandals.');
    await editor.button('Ask again in a fork').last().click();
    await editor.see('Take sandals.');
    assert.match(sent(editor), /Where to.*To Rome/);
    assert.doesNotMatch(sent(editor), /a hat/);
    await (await find('a hat', 'Plan a trip (fork)')).click();
    await editor.see('Take a hat.');
    await (await find('Oslo', 'Plan a trip')).click();
    await editor.see('Take a coat.');
  });

  it('lets a turn go on behind another chat, and leads back to its question', async () => {
    await askToRun('Behind');
    await editor.newChat();
    await converse(editor, 'In front', 'Meanwhile.');
    await editor.see('“Behind” waits for you');
    await editor.button('Show').click();
    await editor.button('Allow once').click();
    await editor.see('Done.');
    assert.equal(resultsIn(editor.api.last)[0].text, 'ran');
  });

  it('shows a badge while hidden, and allows nothing unseen from the palette', async () => {
    await askToRun('Hidden', bash('true'), 'Refused, then.');
    await editor.runCommand('View: Show Explorer');
    const badge = editor.page.locator('.activitybar').getByRole('tab', { name: /1 question for you/ });
    await badge.waitFor();
    await editor.runCommand('Patchbay: Approve Pending Call');
    await editor.button('Allow once').waitFor();
    await badge.waitFor({ state: 'hidden' });
    assert.equal(editor.api.requests.length, 1);
    await editor.runCommand('Patchbay: Approve Pending Call');
    await editor.panel.locator('.card pre', { hasText: 'true' }).waitFor();
    await editor.runCommand('Patchbay: Deny Pending Call');
    await editor.see('Refused, then.');
    await callLine(editor, 'Denied').waitFor();
  });

  it('announces a question, which the keyboard alone can answer', async () => {
    await askToRun('Keys', 'Answered.');
    await editor.panel.getByRole('status').getByText('A question waits').waitFor();
    const focused = () => editor.panel.locator(':focus');
    await editor.until(async () => {
      await editor.page.keyboard.press('Shift+Tab');
      return (await focused().innerText()) === 'Allow once';
    });
    assert.equal(await focused().evaluate((button) => getComputedStyle(button).outlineStyle), 'solid');
    await editor.page.keyboard.press('Enter');
    await editor.see('Answered.');
    assert.equal(await focused().getAttribute('aria-label'), 'Message');
  });

  it('pauses at the spend limit, and continues on a click', async () => {
    editor.api.script({ content: [view('notes.txt')], usage: { output_tokens: 1_000_000 } }, 'Went on.');
    await editor.send('Spend');
    await editor.see('Paused after spending');
    assert.equal(editor.api.requests.length, 1);
    await editor.button('Continue').click();
    await editor.see('Went on.');
  });

  it('keeps a draft through an approval, hiding, another chat, a failed send and a reload', async () => {
    const draft = 'Half a thought,\nand more';
    await askToRun('Drafts', 'Ran.');
    await editor.composer.fill(draft);
    await editor.button('Allow once').click();
    await editor.see('Ran.');
    await editor.runCommand('View: Show Explorer');
    await editor.newChat();
    await draftIs(editor, '');
    await show('Drafts');
    await draftIs(editor, draft);
    await editor.reload();
    await draftIs(editor, draft);

    editor.writeFiles({ 'huge.txt': 'x'.repeat(2e6) });
    await editor.composer.fill(`${draft} @huge`);
    await editor.composer.press('Enter');
    await editor.button('Remove huge.txt').waitFor();
    await editor.composer.press('Enter');
    await editor.see('huge.txt is over 1 MB');
    await draftIs(editor, `${draft} @huge.txt `);
  });

  it('continues a chat that another window wrote to and a crash cut mid-record', async () => {
    await converse(editor, 'Shared', 'From here.');
    const elsewhere = chatOnShow(editor);
    addExchange(elsewhere, 'And you?', 'From the other window.');
    appendFileSync(join(elsewhere.folder, 'log.jsonl'), '{"type":"user","text":"cut sh');
    await converse(editor, 'Back again', 'Still whole.');
    assert.match(sent(editor), /From here.*From the other window.*Back again/);
    await editor.reload();
    for (const text of ['From here.', 'From the other window.', 'Still whole.']) await editor.see(text);
  });

  it('lists and opens a chat whose log ends in rubbish, and deletes nothing', async () => {
    await converse(editor, 'Sound', 'Intact.');
    const log = join(copyChat(editor, chatOnShow(editor), 'Damaged').folder, 'log.jsonl');
    appendFileSync(log, Buffer.from([0, 255, 254, 10, 123]));
    await editor.newChat();
    await editor.button('Sound').waitFor();
    await editor.button('Damaged').click();
    await editor.see('Intact.');
    assert.ok(existsSync(log));
  });

  describe('of 3,000 messages with big results and images', () => {
    const main = () => editor.panel.getByRole('main');
    const topOf = async (locator) => Math.round((await locator.boundingBox()).y);
    const fromBottom = () => main().evaluate((view) => view.scrollHeight - view.scrollTop - view.clientHeight);
    let copies = 0;

    beforeEach(async () => {
      await converse(editor, 'Begin', 'Begun.');
      const title = `Long ${++copies}`;
      const chat = copyChat(editor, chatOnShow(editor), title);
      const image = { type: 'image', mediaType: 'image/png', blob: chat.blobs.put(makeImage(80, 40)) };
      for (let n = 1; n <= 1500; n++) {
        addExchange(chat, `Question ${n}`, answerNumber(n));
        if (n % 10 !== 5) continue;
        const content = [{ type: 'text', text: `Result ${n} ${'heavy '.repeat(5000)}` }, image];
        chat.append({ type: 'call', id: `c${n}`, turn: 't', parent: 'script', tool: `tool_${n}`, input: {} });
        chat.append({ type: 'call-finished', id: `c${n}`, outcome: 'ok', inner: true, content });
      }
      await show(title);
      await editor.see('Answer 1500');
    });
    afterEach(() => editor.runCommand('Patchbay: Stop Turn'));

    it('draws a bounded window, and fetches results and earlier messages on demand', async () => {
      assert.ok((await editor.panel.locator('*').count()) < 2000);
      assert.doesNotMatch(await main().innerHTML(), /heavy/);
      await callLine(editor, 'tool_1495').click();
      await editor.see('Result 1495 heavy');
      const first = editor.panel.getByText(await editor.panel.locator('.bubble').first().innerText());
      const before = await main().evaluate((view) => {
        view.scrollTop = 0;
        return view.querySelector('.bubble p').getBoundingClientRect().top;
      });
      await editor.panel.getByText('Question 1470').waitFor();
      assert.ok(Math.abs((await first.evaluate((p) => p.getBoundingClientRect().top)) - before) < 3);
    });

    it('follows a stream only from the bottom, and holds still for an approval or an opened card', async () => {
      const story = Array.from({ length: 150 }, (_, i) => `Paragraph ${i} of the story.`).join('\n\n');
      editor.api.script({ content: [say(story), bash('true')], paceMs: 20 });
      await editor.send('Tell it');
      await editor.see('Paragraph 20 ');
      await editor.until(async () => (await fromBottom()) < 8);
      const line = callLine(editor, 'tool_1495');
      await line.evaluate((element) => element.scrollIntoView());
      await editor.button('Jump to latest').waitFor();
      const top = await topOf(line);
      await editor.button('Allow once').waitFor();
      await line.click();
      await editor.see('Result 1495 heavy');
      assert.equal(await topOf(line), top);
      await editor.button('Jump to latest').click();
      await editor.until(async () => (await fromBottom()) < 8);
    });

    it('gives a new view everything, the pending approval and the draft included', async () => {
      await askToRun('Go on', 'Recovered.');
      await editor.composer.fill('Unsent');
      const tab = await openTab(editor);
      await (await frameOf(tab)).waitForFunction(() => document.querySelector('textarea').value === 'Unsent');
      await tab.getByRole('button', { name: 'Allow once' }).click();
      await editor.see('Recovered.');
      await editor.runCommand('View: Close All Editors');
    });
  });
});
