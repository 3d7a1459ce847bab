import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { useEditor } from '../support/editor/index.js';
import { call, resultsIn } from '../support/fake-api/index.js';
import { replace, view } from '../support/files.js';
import { bash, pickerRow } from '../support/panel/index.js';
import { SHOP } from '../support/shop.js';
import { skillText } from '../support/skills.js';

/** As Notepad would have saved it. */
const CART = Buffer.from(`\uFEFF${SHOP['src/cart.js'].replaceAll('\n', '\r\n')}`);

describe("a developer's work in the installed extension", () => {
  const editor = useEditor({
    files: {
      ...SHOP,
      'src/cart.js': CART,
      '.agents/skills/money/SKILL.md': `${skillText('money', 'Rules for code that handles prices.')}\nStay in cents.`,
    },
  });
  const cart = () => readFileSync(join(editor.workspace, 'src/cart.js'));

  it('finds a failing test, reads the code, loads a skill, edits, reruns to green, and is undone', async () => {
    editor.api.script(
      bash('npm test'),
      call('search_files', { pattern: 'function total' }),
      view('src/cart.js'),
      call('use_skill', { name: 'money' }),
      replace('src/cart.js', 'sum + item.cents', 'sum + item.cents * item.quantity'),
      bash('npm test'),
      'The test passes now.',
    );
    await editor.send('Why is the build red?');
    await editor.see('bash(npm test *)');
    await editor.button('Always allow').click();

    await editor.button('Open diff').click();
    await editor.page.locator('.monaco-diff-editor .view-line', { hasText: 'item.quantity' }).first().waitFor();
    assert.deepEqual(cart(), CART);
    await editor.button('Allow once').click();
    await editor.see('The test passes now.');

    const [red, found, code, skill, edited, green] = editor.api.requests.slice(1).map(({ body }) => resultsIn(body)[0]);
    assert.deepEqual([red.is_error, green.is_error], [true, undefined]);
    assert.match(red.text, /300 !== 600/);
    assert.match(found.text, /src.cart\.js/);
    assert.match(code.text, /^3\t.*item\.cents, 0/m);
    assert.match(skill.text, /Stay in cents/);
    assert.match(edited.text, /^Edited src.cart\.js at line 3\. Saved\./);
    assert.match(green.text, /pass 1/);
    assert.equal(String(cart()), String(CART).replace('item.cents', 'item.cents * item.quantity'));

    await editor.button('Undo edits').click();
    await editor.see('Undid the edits to 1 file');
    assert.deepEqual(cart(), CART);
  });

  it('lists the grant in Manage Permissions, and asks again once it is revoked', async () => {
    await editor.runCommand('Patchbay: Manage Permissions');
    await pickerRow(editor, 'bash(npm test *)').click();
    await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await editor.page.getByText('Revoked 1 permission.').first().waitFor();
    editor.api.script(bash('npm test'), 'As you wish.');
    await editor.send('Again');
    await editor.button('Deny').click();
    await editor.see('As you wish.');
  });
});
