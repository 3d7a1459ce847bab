const exactly = (text) => new RegExp(`^${text.replace(/[^\w ]/g, '\\$&')}$`);

/** The Servers view of an editor, as a user works it. */
export class ServersView {
  constructor(editor) {
    this.editor = editor;
  }

  get tree() {
    return this.editor.page.getByRole('tree', { name: 'Servers' });
  }

  get status() {
    return this.editor.page.locator('[id$="patchbay.servers"].statusbar-item');
  }

  /** Shows the view and drags it taller, since a tree renders only the rows that fit. */
  async open() {
    const { page } = this.editor;
    await this.editor.runCommand('Patchbay: Focus on Servers View');
    const sash = page.locator('.part.sidebar .monaco-pane-view > * > .sash-container > .monaco-sash:not(.disabled)');
    await sash.hover();
    await page.mouse.down();
    await page.mouse.move(200, 560);
    await page.mouse.up();
  }

  /** All the text in the view, with wrapped lines joined again. */
  async text() {
    return (await this.tree.locator('.label-name').allInnerTexts()).join(' ');
  }

  row(label) {
    const name = this.editor.page.locator('.label-name').filter({ hasText: exactly(label) });
    return this.tree.getByRole('treeitem').filter({ has: name });
  }

  /** Waits until a server is in this state. */
  reaches(server, state) {
    return this.row(server)
      .locator('.label-description')
      .filter({ hasText: new RegExp(`^${state}`) })
      .waitFor();
  }

  /** Folds or unfolds each of these rows in turn, or follows it if it is a link. */
  async click(...labels) {
    for (const label of labels) {
      const isFoldable = (await this.row(label).getAttribute('aria-expanded')) !== null;
      await this.row(label)
        .locator(isFoldable ? '.monaco-tl-twistie' : '.label-name')
        .click();
    }
  }

  async unfold(...labels) {
    for (const label of labels)
      if ((await this.row(label).getAttribute('aria-expanded')) === 'false') await this.click(label);
  }

  switch(label) {
    return this.row(label).getByRole('checkbox').click();
  }

  /** Chooses from a row's context menu. */
  async choose(label, action) {
    const { page } = this.editor;
    await this.row(label).click({ button: 'right' });
    const item = page.getByRole('menuitem', { name: action });
    // A menu that has just opened ignores the mouse button, but not the keyboard.
    await item.hover();
    await page.keyboard.press('Enter');
    await item.waitFor({ state: 'hidden' });
  }
}
