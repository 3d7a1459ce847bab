/** The inspector of an editor, as a user works it. */
export class InspectorPage {
  constructor(editor) {
    this.editor = editor;
  }

  get page() {
    return this.editor.page
      .frameLocator('iframe.webview[src*="extensionId=patchbay.patchbay"]:not([src*="purpose=webviewView"])')
      .frameLocator('#active-frame');
  }

  get search() {
    return this.page.getByRole('combobox', { name: 'Search as Claude does' });
  }

  get tools() {
    return this.page.getByRole('listbox', { name: 'Tools' }).getByRole('option');
  }

  get result() {
    return this.page.getByRole('region', { name: 'Result' });
  }

  button(name) {
    return this.page.getByRole('button', { name, exact: true });
  }

  field(name) {
    return this.page.getByRole('form', { name: 'Arguments' }).getByLabel(new RegExp(`^${name}`));
  }

  /** Waits until this tool is the one on show. */
  shows(tool) {
    return this.page.getByRole('heading', { level: 1, name: tool }).waitFor();
  }

  async choose(server, tool) {
    await this.page.getByRole('combobox', { name: 'Server', exact: true }).selectOption(server);
    await this.tools.filter({ hasText: tool }).first().click();
    await this.shows(tool);
  }

  /** Clicks Run, and waits for this text in the result. */
  async run(expected) {
    await this.button('Run').click();
    await this.result.getByText(expected).waitFor();
  }
}
