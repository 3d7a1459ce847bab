// The packaged extension in a real editor, against the strict fake API.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { FakeApi } from '../fake-api/index.js';
import { cleanEnvironment, scratchFolder, until } from '../scratch.js';
import * as codeServer from './code-server.js';
import * as desktop from './desktop.js';
import { findEditor } from './install.js';
import { PACKAGE, Profile, REPOSITORY, writeFiles } from './profile.js';

/** How long any one step may take. Only a failing test waits this long. */
const PATIENCE_MS = 90_000;
const SETUP_TIMEOUT_MS = 900_000;
/** The pointer rests where it last clicked, and the driver would wait for ever behind a tooltip that it raised. */
const NO_TOOLTIPS = { 'workbench.hover.delay': 3_600_000, 'editor.hover.enabled': 'off' };

export class Editor {
  workspace = scratchFolder();
  home = scratchFolder();
  #window;
  #settings = {};
  #revision = 0;

  /**
   * Each option may also be a function of the editor, whose `api`, `workspace` and `home` are there by then.
   *   dialect             'claude' (default) or 'plain'
   *   settings            user settings
   *   workspaceSettings   the workspace's .vscode/settings.json
   *   files, homeFiles    { 'relative/path': content }
   *   env                 more variables; `ANTHROPIC_API_KEY: undefined` leaves the key out
   *   trust               false opens the workspace in Restricted Mode
   *   open                a .code-workspace file among `files`, to open in place of the folder
   *   viewport            { width, height }
   */
  async start(options = {}) {
    assert.ok(existsSync(PACKAGE), `${PACKAGE} is missing: run \`npm run package\` first.`);
    const option = (name, fallback) =>
      typeof options[name] === 'function' ? options[name](this) : (options[name] ?? fallback);
    const { executable, isDesktop } = await findEditor();
    this.profile = new Profile(scratchFolder(), { isDesktop });
    const dialect = option('dialect', 'claude');
    this.api = await FakeApi.start({ profile: dialect });
    writeFiles(this.home, await option('homeFiles', {}));
    this.writeFiles(await option('files', {}));
    if (options.workspaceSettings) this.setWorkspaceSettings(await option('workspaceSettings'));
    this.#saveSettings({
      ...NO_TOOLTIPS,
      'patchbay.baseUrl': this.api.url,
      'patchbay.apiDialect': dialect,
      ...(await option('settings')),
    });

    const launcher = isDesktop ? desktop : codeServer;
    const launch = {
      executable,
      profile: this.profile,
      workspace: join(this.workspace, option('open', '')),
      trust: option('trust', true),
      viewport: option('viewport', { width: 1280, height: 800 }),
      env: {
        ...cleanEnvironment(this.home),
        TMPDIR: scratchFolder(),
        ANTHROPIC_API_KEY: this.api.key,
        ...(await option('env')),
      },
    };
    await launcher.installPackage(launch);
    this.#window = await launcher.openWindow(launch);
    this.page = this.#window.page;
    this.page.setDefaultTimeout(PATIENCE_MS);
    this.panel = this.page
      .frameLocator('iframe.webview[src*="extensionId=patchbay.patchbay"][src*="purpose=webviewView"]')
      .frameLocator('#active-frame');
    await this.#window.load();
    await this.openChat();
  }

  async close() {
    this.api?.close();
    await this.#window?.close();
  }

  get composer() {
    return this.panel.getByRole('textbox', { name: 'Message', exact: true });
  }

  /** The panel's button with exactly this name. */
  button(name) {
    return this.panel.getByRole('button', { name, exact: true });
  }

  /** Waits until the panel shows this text. */
  see(text) {
    return this.panel.getByText(text).filter({ visible: true }).first().waitFor();
  }

  /** Waits for `probe` to return something truthy, and returns that. */
  until(probe) {
    return until(probe, PATIENCE_MS);
  }

  /** Types a message and presses Enter. It does not wait for the answer. */
  async send(text) {
    await this.composer.fill(text);
    await this.composer.press('Enter');
  }

  /** Waits until no turn is running. Wait for something of the turn first, or it may not have begun. */
  idle() {
    return this.button('Stop').waitFor({ state: 'hidden' });
  }

  /** Runs a command by its title in the Command Palette, such as "Patchbay: New Chat". */
  async runCommand(title) {
    const palette = this.page.locator('.quick-input-widget');
    const timeout = 5000;
    // A window that is still starting drops keys, lacks commands and moves the focus, which closes the palette.
    await this.until(async () => {
      try {
        await this.page.locator('.part.statusbar').focus({ timeout });
        await this.page.keyboard.press('F1');
        await palette.locator('input[type=text]').fill(`>${title}`, { timeout });
        await palette.getByText(title, { exact: true }).first().click({ timeout });
        return true;
      } catch (error) {
        if (error.name !== 'TimeoutError') throw error;
        await this.page.keyboard.press('Escape');
        return false;
      }
    });
  }

  /** The keys that a page passes on to the editor's keybindings during `act`, which leaves the focus in that page. */
  async keysPassedOn(act) {
    const keys = await this.page.evaluateHandle(() => {
      const heard = [];
      addEventListener('keydown', ({ key }) => heard.push(key), true);
      return heard;
    });
    await act();
    // They arrive late, but in order.
    await this.page.keyboard.press('Pause');
    await this.until(() => keys.evaluate((heard) => heard.includes('Pause')));
    return keys.evaluate((heard) => heard.slice(0, heard.indexOf('Pause')));
  }

  /** Types into the editor's input box or picker and presses Enter. */
  async answerPrompt(title, text) {
    const prompt = this.page.locator('.quick-input-widget').filter({ hasText: title });
    await prompt.locator('.quick-input-box input').fill(text);
    await this.page.keyboard.press('Enter');
  }

  async openChat() {
    await this.runCommand('Patchbay: Open Chat');
    await this.composer.waitFor();
  }

  /** Starts a new chat, and waits until the last one's messages have gone. */
  async newChat() {
    await this.runCommand('Patchbay: New Chat');
    await this.panel.getByRole('heading', { name: 'Patchbay' }).waitFor();
    // The command ends by focusing the panel. Without this, an empty chat would pass for the new one.
    await this.until(() => this.page.evaluate(() => document.activeElement.matches('iframe.webview')));
  }

  async reload() {
    await Promise.all([this.page.waitForEvent('domcontentloaded'), this.runCommand('Developer: Reload Window')]);
    await this.openChat();
  }

  /** Leaves Restricted Mode. */
  async trustWorkspace() {
    await this.runCommand('Workspaces: Manage Workspace Trust');
    await this.page
      .getByRole('button', { name: /^Trust\b/ })
      .first()
      .click();
    await this.page.getByText('You trust this folder').waitFor();
    await this.page
      .locator('.monaco-modal-editor-block')
      .getByRole('button', { name: /^Close/ })
      .first()
      .click();
  }

  /** Changes user settings, and waits until the window has them. `undefined` removes one. */
  async setSettings(patch) {
    const title = this.#saveSettings(patch);
    await this.until(async () => (await this.page.title()).includes(title));
  }

  /** Replaces the workspace's settings. The window notices in its own time. */
  setWorkspaceSettings(settings) {
    this.writeFiles({ '.vscode/settings.json': settings });
  }

  writeFiles(files) {
    writeFiles(this.workspace, files);
  }

  /** Saves the window as .cache/screenshots/NAME.png. */
  screenshot(name) {
    return this.page.screenshot({ path: join(REPOSITORY, '.cache', 'screenshots', `${name}.png`) });
  }

  /** Saves a screenshot, and prints the end of the panel for when a log is all that is kept. */
  async reportFailure(title) {
    await this.screenshot(`failed ${title.replace(/\W+/g, ' ')}`);
    const shown = await this.panel.locator('body').innerText({ timeout: 5000 }).catch(String);
    console.log(`\nAfter "${title}" failed, the panel showed: ${shown.replace(/\s+/g, ' ').slice(-1000)}`);
  }

  /** Each save also renames the window, which shows when the editor has read it. */
  #saveSettings(patch) {
    const title = `Patchbay (${++this.#revision})`;
    this.#settings = { ...this.#settings, ...patch };
    this.profile.writeSettings({ ...this.#settings, 'window.title': title });
    return title;
  }
}

/**
 * Call it inside `describe`, whose tests then share the editor that it returns: see `Editor.start` for the options.
 * The API's script and record are cleared after each test, and a test fails if the API refused a request.
 */
export function useEditor(options) {
  const editor = new Editor();
  before(function () {
    this.timeout(SETUP_TIMEOUT_MS);
    return editor.start(options);
  });
  afterEach(async function () {
    const { refusals } = editor.api;
    editor.api.reset();
    if (this.currentTest.isFailed()) await editor.reportFailure(this.currentTest.title);
    assert.deepEqual(refusals, []);
  });
  after(() => editor.close());
  return editor;
}
