import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { appServer, publishedApp } from '../support/apps.js';
import { useEditor } from '../support/editor/index.js';
import { call, search } from '../support/fake-api/index.js';
import { forBrowser } from '../support/remote.js';

const THEMES = { light: 'Default Light Modern', dark: 'Default Dark Modern' };

/** A loopback server that notes what it is asked for. */
function useSite() {
  const site = { requests: [] };
  const server = createServer(({ url }, response) => {
    site.requests.push(url);
    response.writeHead(200, { 'access-control-allow-origin': '*' }).end('reached');
  });
  before(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    site.url = `http://127.0.0.1:${server.address().port}`;
  });
  afterEach(() => void (site.requests = []));
  after(() => server.close().closeAllConnections());
  return site;
}

describe('MCP Apps in the editor', () => {
  const [declared, undeclared] = [useSite(), useSite()];
  let fixture;
  const editor = useEditor({
    viewport: { width: 1280, height: 860 },
    settings: () => ({
      'patchbay.mcpServers': {
        basic: publishedApp('basic-vanillajs'),
        budget: publishedApp('budget-allocator'),
        app: (fixture = appServer({ connectDomains: [declared.url] })).entry,
      },
      'patchbay.permissions': { allow: ['budget/*', 'app/show_*', 'app/for_model'] },
    }),
  });
  const webviews = () =>
    editor.page.locator('iframe.webview[src*="extensionId=patchbay.patchbay"]:not([src*="purpose=webviewView"])');
  const tab = () => webviews().contentFrame().frameLocator('#active-frame');
  const app = () => tab().frameLocator('iframe');
  const click = (name) => tab().getByRole('button', { name }).click();
  const inApp = (script, value) => app().locator('body').evaluate(script, value);
  const ask = (method, params) => inApp((_, args) => window.ask(...args), [method, params]);
  const isReady = () => app().getByText('Ready').waitFor();
  const fetchFrom = ({ url }) =>
    inApp(
      (_, address) =>
        fetch(address).then(
          (response) => response.text(),
          () => 'blocked',
        ),
      url,
    );

  beforeEach(async () => {
    await editor.newChat();
    await webviews().waitFor({ state: 'detached' });
  });

  async function show(tool) {
    editor.api.script(search(tool), call(tool), 'Here it is.');
    await editor.send('Show me');
  }

  async function inEachTheme(name) {
    // The browser's driver otherwise forces every frame to prefer light.
    await editor.page.emulateMedia({ colorScheme: null });
    for (const [theme, id] of Object.entries(THEMES)) {
      await editor.setSettings({ 'workbench.colorTheme': id });
      await editor.until(() => inApp((_, scheme) => matchMedia(`(prefers-color-scheme: ${scheme})`).matches, theme));
      await editor.screenshot(`app-${name}-${theme}`);
    }
  }

  it('runs the published basic app: a call asks, a link is shown first, a message is only a draft', async () => {
    await show('basic__get-time');
    await editor.button('Allow once').click();
    const time = app().locator('#server-time');
    const first = await time.filter({ hasText: /^\d{4}-/ }).textContent();
    await app().getByRole('button', { name: 'Get Server Time' }).click();
    await tab().getByText('waits for your approval').waitFor();
    await editor.see('for its app');
    await inEachTheme('basic');
    await app().locator('html[data-theme=dark][style*="--color-text-primary"]').waitFor();
    await editor.button('Allow once').click();
    await time.filter({ hasText: /^\d{4}-/, hasNotText: first }).waitFor();

    await app().locator('#link-url').fill(`${undeclared.url}/page`);
    await app().getByRole('button', { name: 'Open Link' }).click();
    await tab().getByText(`${undeclared.url}/page`).waitFor();
    await editor.screenshot('app-link');
    assert.equal(editor.page.context().pages().length, 1);
    await click('Dismiss');

    const requests = editor.api.requests.length;
    await app().getByRole('button', { name: 'Send Message' }).click();
    await click('Add to draft');
    await editor.until(async () => (await editor.composer.inputValue()) === 'This is message text.');
    assert.equal(editor.api.requests.length, requests);
    assert.deepEqual(undeclared.requests, []);
  });

  it('runs the published budget app', async () => {
    await show('budget__get-budget-data');
    const status = app().locator('#status-bar');
    await status.getByText('Allocated: $100,000 / $100,000').waitFor();
    await app()
      .locator('.slider')
      .first()
      .click({ position: { x: 2, y: 2 } });
    await status.getByText('Allocated: $75,000 / $100,000').waitFor();
    await inEachTheme('budget');
  });

  it('refuses a model-only tool, and lets no app answer its own card or reach the chat', async () => {
    await show('app__show_offline');
    await isReady();
    assert.equal((await ask('tools/call', { name: 'for_model' })).result.isError, true);

    const pending = ask('tools/call', { name: 'zebra_for_app' });
    await editor.button('Deny').waitFor();
    await editor.composer.evaluate(() => addEventListener('message', ({ data }) => (window.probed ||= data === 'end')));
    const reach = await inApp(() => {
      const everyFrame = (frame) => [frame, ...Array.from({ length: frame.length }, (_, i) => everyFrame(frame[i]))];
      const others = everyFrame(top)
        .flat(Infinity)
        .filter((frame) => frame !== window);
      const forged = [[{ type: 'draft', text: 'Forged' }], { type: 'state', state: { server: 'Forged', reach: [] } }];
      for (const frame of others) for (const message of [...forged, 'end']) frame.postMessage(message, '*');
      const isReadable = (frame) => {
        try {
          return Boolean(frame.document);
        } catch {
          return false;
        }
      };
      return [origin, typeof acquireVsCodeApi, others.some(isReadable)];
    });
    assert.deepEqual(reach, ['null', 'undefined', false]);
    await editor.until(() => editor.composer.evaluate(() => window.probed));
    assert.equal(await editor.composer.inputValue(), '');
    assert.doesNotMatch(await tab().getByRole('status').textContent(), /Forged/);

    await editor.button('Deny').click();
    assert.equal((await pending).result.isError, true);
    assert.deepEqual(fixture.runs(), ['show_offline']);
  });

  it('lets nothing out to an undeclared server: requests, forms, windows or navigation', async () => {
    await show('app__show_offline');
    await isReady();
    assert.equal(await fetchFrom(undeclared), 'blocked');
    await inApp((body, url) => {
      window.stopped = new Set();
      addEventListener('securitypolicyviolation', (event) => window.stopped.add(event.effectiveDirective));
      body.innerHTML += `<img src="${url}/img"><link rel="stylesheet" href="${url}/css"><base href="${url}/">
        <link rel="prefetch" href="${url}/prefetch"><iframe src="${url}/frame"></iframe>
        <video src="${url}/video"></video><iframe name="inner"></iframe><form target="inner" action="${url}/form"></form>`;
      body.append(Object.assign(document.createElement('script'), { src: `${url}/script` }));
      navigator.sendBeacon(`${url}/beacon`);
      new Worker(URL.createObjectURL(new Blob([`fetch('${url}/worker')`])));
      document.forms[0].submit();
    }, undeclared.url);
    const expected = 'base-uri connect-src form-action frame-src img-src media-src script-src-elem style-src-elem';
    await editor.until(() => inApp((_, all) => all.every((name) => window.stopped.has(name)), expected.split(' ')));
    assert.deepEqual(await inApp((_, url) => [open(url), typeof RTCPeerConnection], undeclared.url), [
      null,
      'undefined',
    ]);
    await assert.rejects(inApp((_, url) => void (top.location = url), undeclared.url));

    const body = tab().locator('body');
    await body.evaluate(() => addEventListener('securitypolicyviolation', (e) => (window.stopped = e.blockedURI)));
    await inApp((_, url) => void setTimeout(() => (location.href = `${url}/navigation`)), undeclared.url);
    assert.ok((await editor.until(() => body.evaluate(() => window.stopped))).startsWith(undeclared.url));
    assert.deepEqual(undeclared.requests, []);
  });

  it('reaches a declared server only while the user accepts it', async () => {
    await show('app__show_online');
    await tab().getByText(`${declared.url}: send and receive data`).waitFor();
    await editor.screenshot('app-network');
    assert.equal(await tab().locator('iframe').count(), 0);
    await click('Open offline');
    await isReady();
    assert.equal(await fetchFrom(declared), 'blocked');
    assert.deepEqual(declared.requests, []);

    const reopen = async () => {
      await editor.runCommand('View: Close All Editors');
      await webviews().waitFor({ state: 'detached' });
      await editor.button('Open app').click();
    };
    await reopen();
    await click('Allow in this workspace');
    await isReady();
    await reopen();
    await isReady();
    assert.deepEqual([await fetchFrom(declared), await fetchFrom(undeclared)], ['reached', 'blocked']);

    await editor.runCommand('Patchbay: Manage Permissions');
    const picker = editor.page.locator('.quick-input-widget');
    await picker.getByText('The apps of app').click();
    await picker.getByRole('button', { name: 'OK' }).click();
    await tab().getByText('Its network access was revoked.').waitFor();
    assert.equal(await tab().locator('iframe').count(), 0);
  });

  it('stops an app that sends too much or too fast', async () => {
    await show('app__show_offline');
    await isReady();
    await inApp(() => void setTimeout(() => parent.postMessage('x'.repeat(1_000_000), '*')));
    await tab().getByText('a message of over 1,000,000 characters').waitFor();
    await editor.screenshot('app-stopped');
    await editor.button('Open app').click();
    await editor.until(async () => (await webviews().count()) === 1 && (await app().getByText('Ready').isVisible()));
    await inApp(() => void setTimeout(() => Array.from({ length: 5000 }, () => parent.postMessage('x', '*'))));
    await tab().getByText('over 200 messages in a second').waitFor();
  });

  it('opens a link only on a click, and lets no later wish take its place', async () => {
    await show('app__show_offline');
    await isReady();
    const first = ask('ui/open-link', { url: `${forBrowser(undeclared.url)}/first` });
    await tab().getByText('/first').waitFor();
    assert.equal((await ask('ui/open-link', { url: `${undeclared.url}/second` })).result.isError, true);
    const opened = editor.page.context().waitForEvent('page');
    await click('Open link');
    const page = await opened;
    await page.waitForURL(/\/first$/);
    await page.close();
    assert.equal((await first).result.isError, false);
  });

  it('opens three apps by itself, and leaves the cursor in the composer', async () => {
    const calls = [1, 2, 3, 4].map((n) => call('app__show_offline', { n }));
    editor.api.script(search('app__show_offline'), calls, 'Here they are.');
    await editor.send('Show me');
    await editor.see('Here they are.');
    const tabs = editor.page.getByRole('tab', { name: /show_offline/ });
    await tabs.nth(2).waitFor();
    await editor.page.keyboard.type('Thanks');
    assert.equal(await editor.composer.inputValue(), 'Thanks');
    assert.equal(await tabs.count(), 3);
    await editor.button('Open app').last().click();
    await tabs.nth(3).waitFor();
  });

  it('gives an app no keys that are typed elsewhere, and all that are typed in it', async () => {
    await show('app__show_offline');
    await isReady();
    await editor.composer.click();
    // The driver's own scripts count as a user's act in the app for a few seconds, so the app waits for that to lapse.
    await inApp((body) => {
      body.insertAdjacentHTML('beforeend', '<input><dialog><input></dialog>');
      const later = (act) => setTimeout(() => (navigator.userActivation.isActive ? later(act) : act()), 100);
      addEventListener('message', ({ data }) => data === 'steal' && later(() => body.querySelector('dialog').show()));
      addEventListener('blur', () => console.log('The app lost the keyboard.'));
      body.querySelector('input').focus();
    });
    await editor.page.keyboard.type('Mine');
    assert.equal(await editor.composer.inputValue(), 'Mine');

    await inApp(() => postMessage('steal', '*'));
    await editor.page.waitForEvent('console', (message) => message.text() === 'The app lost the keyboard.');
    await editor.page.keyboard.type('Secret');
    assert.equal(await app().locator('dialog input').inputValue(), '');

    await app().locator('dialog input').click();
    await editor.page.keyboard.type('For the app', { delay: 20 });
    assert.equal(await app().locator('dialog input').inputValue(), 'For the app');
    await editor.composer.clear();
  });

  it('waits for a click in a reopened chat', async () => {
    await show('app__show_offline');
    await isReady();
    await editor.see('Here it is.');
    const runs = fixture.runs();
    await editor.reload();
    editor.api.script('Still here.');
    await editor.send('Hello');
    await editor.see('Still here.');
    assert.equal(await webviews().count(), 0);
    await editor.button('Open app').click();
    await isReady();
    assert.deepEqual(fixture.runs(), runs);
  });
});
