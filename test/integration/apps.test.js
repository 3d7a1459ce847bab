import assert from 'node:assert/strict';
import { App } from '../../src/apps/app.ts';
import { Session } from '../../src/apps/session.ts';
import { appServer } from '../support/apps.js';
import { call, resultsIn, search } from '../support/fake-api/index.js';
import { DIALECTS, testTool, useHosts } from '../support/host.js';
import { until } from '../support/scratch.js';

const { signal } = new AbortController();
const LOOK = { theme: 'dark', styles: { variables: {} }, containerDimensions: { width: 400, height: 300 } };

/** Plays the page's side of the protocol. The user dismisses every wish. */
async function connect(app) {
  const [heard, wishes] = [[], []];
  const stage = { send: (json) => heard.push(JSON.parse(json)), offer: async (wish) => !wishes.push(wish) };
  const session = new Session(app, stage, LOOK, '1.0.0');
  const tell = (message) => session.receive(JSON.stringify({ jsonrpc: '2.0', ...message }));
  let lastId = 0;
  const ask = (method, params, id = ++lastId) => {
    tell({ id, method, params });
    return until(() => heard.find((message) => message.id === id));
  };
  const hello = { appInfo: { name: 'a', version: '1' }, appCapabilities: {}, protocolVersion: '2026-01-26' };
  await ask('ui/initialize', hello);
  tell({ method: 'ui/notifications/initialized' });
  await until(() => heard.length === 3);
  return { session, heard, wishes, tell, ask, call: (name, input) => ask('tools/call', { name, arguments: input }) };
}

describe('an MCP App', () => {
  const start = useHosts();
  const appOf = (host) =>
    new App(
      host.chat,
      host.calls.find(({ view }) => view),
      host,
    );

  async function show({ tool = 'show_offline', input = { n: 1 }, csp, env, servers, ...options } = {}) {
    const { entry, runs } = appServer(csp);
    const rules = { allow: ['app/show_*'] };
    const host = await start({ servers: { app: { ...entry, env }, ...servers }, rules, ...options });
    host.redactor.remember('a "secret" token');
    host.api.script(search(`app__${tool}`), call(`app__${tool}`, input));
    await host.ask();
    return { host, runs: () => runs().slice(1), app: appOf(host) };
  }

  it('gets the input and the server’s own result, with secrets masked, also after a restart', async () => {
    const { host } = await show({ env: { TOKEN: 'a "secret" token' } });
    assert.doesNotMatch(JSON.stringify(host.api.last), /forTheView/);
    const page = await connect(appOf(await start({ after: host })));
    assert.equal(page.heard[0].result.hostContext.theme, 'dark');
    assert.deepEqual(page.heard[1].params, { arguments: { n: 1 } });
    assert.deepEqual(page.heard[2].params, {
      content: [{ type: 'text', text: 'show_offline ran' }],
      structuredContent: { n: 1 },
      _meta: { forTheView: 'x', token: '[secret]', advertised: { mimeTypes: ['text/html;profile=mcp-app'] } },
    });
  });

  for (const dialect of DIALECTS) {
    it(`keeps its own tools from Claude and from search (${dialect})`, async () => {
      const { host, runs } = await show({ dialect, rules: { allow: ['app/*'] } });
      assert.deepEqual(await host.catalogue.search('zebra', 5), []);
      host.api.script(search('app'));
      await host.ask();
      assert.doesNotMatch(JSON.stringify(host.api.last), /zebra|nobody/);
      const script = call('run_script', { code: 'return await call("app__zebra_for_app", {})' });
      host.api.script(search('run_script'), [call('app__zebra_for_app'), call('app__for_nobody'), script]);
      await host.ask();
      assert.equal(resultsIn(host.api.last).length, 3);
      for (const { text } of resultsIn(host.api.last)) assert.match(text, /No tool named/);
      assert.deepEqual(runs(), []);
    });
  }

  it('asks before each call, which is logged as the app’s', async () => {
    const { host, app, runs } = await show();
    const page = await connect(app);
    const denied = page.call('zebra_for_app');
    assert.equal((await host.answer({ accepted: false })).origin, 'app');
    assert.match((await denied).result.content[0].text, /The user denied it/);
    assert.deepEqual(runs(), []);

    const allowed = page.call('zebra_for_app', { n: 2 });
    await host.answer();
    assert.deepEqual((await allowed).result.structuredContent, { n: 2 });
    assert.deepEqual(
      host.calls.slice(-2).map(({ server, tool, origin, parent, state }) => [server, tool, origin, parent, state]),
      ['denied', 'ok'].map((state) => ['app', 'zebra_for_app', 'app', app.call.id, state]),
    );
  });

  it('is covered by a grant to its whole server', async () => {
    const { host, app, runs } = await show();
    const page = await connect(app);
    const first = page.call('for_both');
    const offer = (await host.question()).offers.findIndex(({ label }) => /this server/.test(label));
    await host.answer({ accepted: true, offer });
    await first;
    await page.call('zebra_for_app');
    assert.deepEqual(runs(), ['for_both', 'zebra_for_app']);
  });

  it('cannot call a model-only tool, a denied one, another server or a built-in, nor pass bad arguments', async () => {
    const other = appServer();
    const namesake = testTool('app__lookalike', undefined, { server: undefined });
    const rules = { allow: ['*/*', 'app__lookalike'], deny: ['app/zebra_*'] };
    const { app, runs } = await show({ servers: { other: other.entry }, tools: [namesake], rules });
    const page = await connect(app);
    for (const name of ['for_model', 'for_nobody', 'other__for_both', 'other/for_both', 'calculate'])
      assert.match((await page.call(name)).result.content[0].text, /No tool named/);
    assert.match((await page.call('lookalike')).error.message, /only its own server/);
    assert.match((await page.call('zebra_for_app')).result.content[0].text, /was not run/);
    assert.equal((await page.call('for_both', { n: 'one' })).result.isError, true);
    assert.deepEqual([runs(), other.runs()], [[], []]);
  });

  it('gives nothing to another server that takes its server’s name', async () => {
    const { host, app } = await show({ rules: { allow: ['app/*'] } });
    const successor = appServer();
    host.setServers({ app: successor.entry });
    await host.catalogue.settled(20_000);
    await assert.rejects(app.page(signal), /is off or has changed/);
    await assert.rejects(app.callTool('for_both', {}, signal), /only its own server/);
    assert.deepEqual(successor.runs(), []);
  });

  it('has at most 8 cards waiting, which go when it closes', async () => {
    const { host, app, runs } = await show();
    const page = await connect(app);
    for (let id = 100; id < 108; id++) page.tell({ id, method: 'tools/call', params: { name: 'for_both' } });
    assert.match((await page.call('for_both')).error.message, /8 requests under way/);
    await until(() => host.chat.live.activity.questions.length === 8);
    page.session.close();
    await until(() => host.calls.slice(-8).every(({ state }) => state === 'stopped'));
    assert.deepEqual([host.chat.live.activity.questions, runs()], [[], []]);
  });

  it('reads only ui:// resources, and makes at most 120 requests a minute', async () => {
    const page = await connect((await show()).app);
    const read = (uri) => page.ask('resources/read', { uri });
    assert.match((await read('ui://app/offline')).result.contents[0].text, /<h1>/);
    for (let i = 1; i < 120; i++) assert.match((await read('notes://private')).error.message, /only ui:/);
    assert.match((await read('ui://app/offline')).error.message, /120 requests a minute/);
  });

  it('can wish only for plain links and short text', async () => {
    const { host, app } = await show();
    const page = await connect(app);
    const say = (...content) => page.ask('ui/message', { role: 'user', content });
    for (const url of ['command:patchbay.ask', 'file:///a', 'javascript:1', 'https://a.test@b.test/', 'a'])
      assert.match((await page.ask('ui/open-link', { url })).error.message, /only http and https/);
    assert.match((await say({ type: 'text', text: 'x'.repeat(10_001) })).error.message, /over 10,000 characters/);
    assert.match((await say({ type: 'image', data: '', mimeType: 'image/png' })).error.message, /must be text/);
    assert.equal((await page.ask('ui/open-link', { url: 'https://аpple.test' })).result.isError, true);
    assert.equal((await say({ type: 'text', text: 'Hello' })).result.isError, true);
    assert.deepEqual(page.wishes, [
      { kind: 'link', text: 'https://xn--pple-43d.test/' },
      { kind: 'message', text: 'Hello' },
    ]);
    assert.equal(host.items.filter(({ kind }) => kind === 'user').length, 1);
  });

  it('outlasts malformed messages, and is offered no way to Claude', async () => {
    const page = await connect((await show()).app);
    for (const json of ['null', '"text"', '[]', '{"type":"answer"}', '{"jsonrpc":"2.0","id":9,"result":{}}'])
      page.session.receive(json);
    assert.ok((await page.ask('tools/call', { name: 7 })).error);
    for (const method of ['sampling/createMessage', 'ui/update-model-context'])
      assert.equal((await page.ask(method, {})).error.code, -32601);
    assert.deepEqual((await page.ask('ping')).result, {});
  });

  it('reads a page sent as bytes, with the network that it declares', async () => {
    const { app } = await show({ tool: 'show_online', csp: { connectDomains: ['https://a.test'] } });
    const { html, network } = await app.page(signal);
    assert.match(html, /^<!doctype html><h1>/);
    assert.deepEqual(network, { connectDomains: ['https://a.test'] });
  });

  it('says why a page or a result cannot be shown', async () => {
    await assert.rejects((await show({ tool: 'show_plain' })).app.page(signal), /not of the type text\/html/);
    await assert.rejects((await show({ tool: 'show_huge' })).app.page(signal), /over 10,000,000 characters/);
    const { app } = await show({ input: { padding: 10_000_000 } });
    assert.equal(app.call.state, 'ok');
    assert.throws(() => app.result(), /over 10,000,000 characters/);
  });
});
