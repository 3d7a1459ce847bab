import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { answerTool, serverOf, useTool, useTools, withDemo } from '../support/demo.js';
import { call } from '../support/fake-api/index.js';
import { useHosts } from '../support/host.js';
import { Issuer } from '../support/issuer.js';
import { useRemotes } from '../support/remote.js';
import { scratchFolder, until } from '../support/scratch.js';

describe('a server behind OAuth', () => {
  const start = useHosts();
  const listen = useRemotes();
  let remote, issuer, host, server;

  async function configure(options, oauth) {
    remote = await listen();
    issuer = new Issuer(remote, options);
    host = await withDemo(start, { url: remote.url, oauth });
    server = serverOf(host);
  }

  async function signIn(options, oauth) {
    await configure(options, oauth);
    await server.signIn();
    await server.start();
  }

  /** Straight to the tool, since two windows would take each other's replies from the API's script. */
  function echoIn(window) {
    const echo = serverOf(window).tools.find(({ name }) => name === 'echo');
    return echo.prepare({}).run({ signal: new AbortController().signal });
  }

  it('asks for the scopes of its entry, and no more', async () => {
    await configure(undefined, { scopes: ['read'] });
    const { intercept } = remote;
    remote.intercept = (request, response, message) =>
      request.url === '/mcp' && !request.headers.authorization
        ? response.writeHead(401, { 'www-authenticate': 'Bearer scope="read write admin"' }).end()
        : intercept(request, response, message);
    await server.refresh();
    await server.signIn();
    assert.equal(new URL(host.browser.pages[0]).searchParams.get('scope'), 'read');
  });

  it('can have its sign-in deleted while it is disabled', async () => {
    await signIn();
    host.setServers({ demo: { url: remote.url, disabled: true } });
    await host.registry.forgetSignIn(host.registry.held[0].entry);
    host.setServers({ demo: { url: remote.url } });
    await until(() => serverOf(host).state.name === 'needs sign-in');
  });

  it('opens no browser unasked, and after a sign-in keeps its tokens readable in secret storage alone', async () => {
    await configure();
    assert.deepEqual([server.state.name, host.browser.pages], ['needs sign-in', []]);
    await server.signIn();
    const [token] = issuer.tokens.keys();
    assert.equal(
      (await useTool(host, 'give', { result: { content: [], structuredContent: { a: 1 } } })).text,
      '{"a":1}',
    );
    assert.ok(server.signedIn && [...host.vault.values()].join().includes(token));
    assert.equal(host.redactor.mask(token), '[secret]');
    for (const file of readdirSync(host.storage, { recursive: true }).filter((name) => /\.jsonl?$/.test(name)))
      assert.ok(!readFileSync(join(host.storage, file), 'utf8').includes(token), file);
  });

  it('is refreshed once for three calls from each of two windows', async () => {
    await signIn();
    const other = await start({ after: host });
    issuer.tokens.clear();
    await Promise.all([host, other, host, other, host, other].map(echoIn));
    assert.deepEqual([issuer.grants, remote.count('echo')], [['authorization_code', 'refresh_token'], 6]);
  });

  it("is refreshed once, and signed out, in windows that never see each other's secret storage", async () => {
    await signIn();
    const other = await start({ after: host });
    await serverOf(other).start();
    other.vault = new Map(host.vault);
    for (const order of [
      [host, other],
      [other, host],
    ]) {
      issuer.tokens.clear();
      for (const window of order) await echoIn(window);
    }
    assert.deepEqual(issuer.grants, ['authorization_code', 'refresh_token', 'refresh_token']);
    await server.signOut();
    await assert.rejects(echoIn(other), /401 Unauthorized/);

    await server.signIn();
    await echoIn(other);
    await serverOf(other).signOut();
    await assert.rejects(echoIn(host), /401 Unauthorized/);
    assert.equal(readdirSync(join(host.storage, 'sign-ins')).length, 1);
  });

  it('takes the newer tokens from secret storage when another machine has refreshed them', async () => {
    await signIn();
    const files = join(host.storage, 'sign-ins');
    const before = scratchFolder();
    cpSync(files, before, { recursive: true });
    issuer.tokens.clear();
    await echoIn(host);
    cpSync(before, files, { recursive: true });
    await echoIn(host);
    rmSync(files, { recursive: true });
    await echoIn(host);
    assert.deepEqual(issuer.grants, ['authorization_code', 'refresh_token']);
  });

  it('keeps its sign-in when the issuer is down', async () => {
    await signIn();
    issuer.tokens.clear();
    issuer.isDown = true;
    assert.match((await useTool(host, 'echo')).text, /could not be renewed just now/);
    issuer.isDown = false;
    assert.equal((await useTool(host, 'echo')).text, '{}');
    assert.equal(host.browser.pages.length, 1);
  });

  it('asks in the chat for one new sign-in when the refresh is refused, and then runs the calls', async () => {
    await signIn();
    issuer.tokens.clear();
    issuer.refreshTokens.clear();
    const [results, question] = await Promise.all([useTools(host, ['echo'], ['echo']), host.answer()]);
    assert.deepEqual([question.message, ...results.map(({ text }) => text)], ['Sign in to demo.', '{}', '{}']);
    assert.deepEqual([host.browser.pages.length, remote.count('echo')], [2, 2]);
  });

  it('asks for a wider scope on top of the old, and keeps the old if the user declines', async () => {
    await signIn({ scopes: { log: 'write' } });
    const declined = await answerTool(host, 'log', { data: 1 }, { accepted: false });
    assert.match(declined.text, /needs more access \(write\).*declined/);
    assert.equal((await useTool(host, 'echo')).text, '{}');

    const { text, question } = await answerTool(host, 'log', { data: 1 });
    assert.deepEqual([text, new URL(question.url).searchParams.get('scope')], ['"logged"', 'read write']);
    assert.deepEqual([remote.count('log'), issuer.registrations], [1, 1]);
  });

  it('is signed out of every window, and its lists are forgotten', async () => {
    await signIn();
    const other = await start({ after: host });
    await server.signOut();
    assert.deepEqual([server.state.name, server.signedIn, server.tools], ['needs sign-in', false, []]);
    assert.deepEqual(Object.keys(JSON.parse([...host.vault.values()].join())), ['version', 'key', 'revision']);
    assert.deepEqual(readdirSync(join(host.storage, 'listings')), []);
    await assert.rejects(echoIn(other), /401 Unauthorized/);
  });

  it("gives its sign-in to no workspace's namesake", async () => {
    await signIn();
    host.setServers({ demo: { url: remote.url } }, 'workspace');
    host.registry.giveConsent(host.registry.consentRequests[0].id);
    await until(() => serverOf(host).state.name === 'needs sign-in');
  });

  it('counts damaged credentials as none', async () => {
    await signIn();
    for (const key of host.vault.keys()) host.vault.set(key, '{"cut');
    assert.equal(serverOf(await start({ after: host })).state.name, 'needs sign-in');
  });

  it('uses a preset client and port where it cannot register, and asks for one if there is none', async () => {
    await configure({ registers: false });
    await assert.rejects(server.signIn(), /"oauth.clientId"/);
    await signIn({ registers: false }, { clientId: 'preset', callbackPort: 33_418 });
    const asked = new URL(host.browser.pages[0]).searchParams;
    assert.deepEqual(
      [asked.get('client_id'), new URL(asked.get('redirect_uri')).port, server.state.name],
      ['preset', '33418', 'running'],
    );
  });

  it('takes no answer from another sign-in, and passes on a refusal', async () => {
    await configure();
    host.browser.comeBack = (query) => new URLSearchParams({ code: query.get('code'), state: 'other' });
    await assert.rejects(server.signIn(), /another sign-in/);
    host.browser.comeBack = (query) => new URLSearchParams({ error: 'access_denied', state: query.get('state') });
    await assert.rejects(server.signIn(), /refused: access_denied/);
    assert.deepEqual([issuer.grants, host.vault.size], [[], 0]);
  });

  it('can be stopped while the browser never comes back, and signed in to afterwards', async () => {
    await signIn({ scopes: { log: 'write' } });
    host.browser.comeBack = () => new Promise(() => {});
    host.api.script(call('demo__log'));
    await host.chat.send('go');
    await host.answer();
    await until(() => host.browser.pages.length === 2);
    await host.chat.stop();
    host.browser.comeBack = (query) => query;
    assert.equal((await answerTool(host, 'log', { data: 1 })).text, '"logged"');
  });
});
