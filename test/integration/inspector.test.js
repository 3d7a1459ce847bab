import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { Inspector } from '../../src/workbench/inspector.ts';
import { useHosts } from '../support/host.js';
import { listedServer } from '../support/listed-server.js';
import { heldTool } from '../support/probes.js';
import { scratchFolder, until } from '../support/scratch.js';
import { everythingServer } from '../support/servers.js';

const SEND = { name: 'send', description: 'Posts a letter to a friend.' };

describe('the inspector', () => {
  const start = useHosts();
  const cleanUps = [];
  afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

  async function open(options) {
    const host = await start(options);
    const updates = [];
    const inspector = new Inspector(host, (update) => updates.push(update));
    cleanUps.push(() => inspector.dispose());
    const page = inspector.handlers;
    const latest = (type) => updates.findLast((update) => update.type === type)?.[type];
    async function run(name, input = {}, { fingerprint } = page.describe({ name })) {
      await page.run({ name, fingerprint, input });
      return latest('run');
    }
    const traffic = (server) => page.traffic({ server }).map((line) => `${line.direction} ${line.method} ${line.kind}`);
    return { host, inspector, page, latest, run, traffic };
  }

  it('runs a tool with no model, and shows the result, its cost and each message once', async () => {
    const { host, run, traffic } = await open({ servers: { post: listedServer([SEND]) } });
    const { state, result, tokens } = await run('post__send', { to: 'you' });
    assert.deepEqual([state, result[0].text, tokens], ['ok', '{"name":"send","arguments":{"to":"you"}}', 14]);
    assert.deepEqual(traffic('post'), [
      'sent initialize request',
      'received initialize result',
      'sent notifications/initialized notification',
      'sent tools/list request',
      'received tools/list result',
      'sent tools/call request',
      'received tools/call result',
    ]);
    assert.deepEqual([host.api.requests, host.items], [[], []]);
  });

  it('hears a server over HTTP from its first answer on', async () => {
    const handler = createMcpHandler(() => {
      const server = new McpServer({ name: 'web', version: '1' });
      server.registerTool('ping', { description: 'Answers.' }, () => ({ content: [{ type: 'text', text: 'pong' }] }));
      return server;
    });
    const http = createServer(toNodeHandler(handler)).listen(0, '127.0.0.1');
    cleanUps.push(() => http.close().closeAllConnections());
    await once(http, 'listening');
    const { run, traffic } = await open({ servers: { web: { url: `http://127.0.0.1:${http.address().port}/` } } });
    assert.equal((await run('web__ping')).state, 'ok');
    assert.deepEqual(traffic('web').slice(0, 2), ['sent server/discover request', 'received server/discover result']);
    assert.equal(traffic('web').filter((line) => line === 'received tools/call result').length, 1);
  });

  it('masks secrets in the traffic, whatever JSON does to them', async () => {
    const secret = 'open "sesame" \\ 123';
    const { host, page, run } = await open({ servers: { post: listedServer([SEND]) } });
    host.redactor.remember(secret);
    await run('post__send', { note: `say ${secret}`, password: 'never seen before', key: 'Enter' });
    const [request, response] = page.traffic({ server: 'post' }).slice(-2).map(page.message);
    assert.deepEqual(JSON.parse(request).params.arguments, {
      note: 'say [secret]',
      password: '[secret]',
      key: 'Enter',
    });
    assert.doesNotMatch(response, /sesame/);
  });

  it('obeys a deny rule, and sends nothing', async () => {
    const { run, traffic } = await open({ servers: { post: listedServer([SEND]) }, rules: { deny: ['post/*'] } });
    assert.equal((await run('post__send')).state, 'denied');
    assert.deepEqual(traffic('post'), []);
  });

  it('does not run a definition other than the one on show', async () => {
    const file = join(scratchFolder(), 'tools.json');
    const { host, page, run } = await open({ servers: { post: listedServer([SEND], file) } });
    const shown = page.describe({ name: 'post__send' });
    listedServer([{ ...SEND, description: 'Burns a letter.' }], file);
    await host.registry.refresh();
    await assert.rejects(run('post__send', {}, shown), /has just changed/);
  });

  it('passes on a server’s question, and counts an image', async () => {
    const { page, run, latest } = await open({ servers: { all: everythingServer() } });
    const running = run('all__trigger-elicitation-request');
    const { id, kind } = await until(() => latest('activity')?.questions[0]);
    assert.equal(kind, 'form');
    page.answer({ questionId: id, answer: { accepted: true, values: { name: 'a tester' } } });
    assert.match((await running).result[0].text, /a tester/);

    const { result, tokens } = await run('all__get-tiny-image');
    assert.ok(page.blob({ hash: result[1].blob }));
    assert.ok(tokens > Math.ceil(result[0].text.length / 3));
  });

  it('runs one call at a time, which can be stopped', async () => {
    const held = heldTool('held');
    const { page, run } = await open({ tools: [held] });
    const running = run('test__held');
    await until(() => held.runs.length);
    await assert.rejects(run('test__held'), /still running/);
    page.stop();
    assert.equal((await running).state, 'stopped');
  });

  it('lists a page at a time, and ranks as Claude’s search does', async () => {
    const many = Array.from({ length: 3_000 }, (_, i) => ({ name: `t${i}`, description: `Handles case ${i}.` }));
    const { host, page } = await open({ servers: { big: listedServer(many), post: listedServer([SEND]) } });
    const { rows, total } = await page.list({ server: 'big', query: '', limit: 200 });
    assert.deepEqual([rows.length, total], [200, 3_000]);
    const ranked = await page.list({ server: 'big', query: 'mail a letter', limit: 200 });
    const expected = await host.catalogue.search('mail a letter', 50);
    assert.equal(ranked.rows[0].name, 'post__send');
    assert.deepEqual(
      ranked.rows.map(({ name }) => name),
      expected.map(({ name }) => name),
    );
  });

  it('gives a server’s findings, with the tools that Claude cannot use', async () => {
    const tools = [SEND, { name: 'bare' }, { name: 'odd', inputSchema: { type: 'string' } }];
    const { page } = await open({ servers: { post: listedServer(tools) } });
    const findings = await page.findings({ server: 'post' });
    assert.deepEqual(
      findings.map(({ name, tool }) => [name, tool]),
      [
        ['post__bare', 'bare'],
        [undefined, 'odd'],
      ],
    );
    assert.match(findings[1].message, /^Claude cannot use it\. Its input schema has type "string"/);
  });

  it('stops listening once it is closed', async () => {
    const { host, inspector } = await open();
    await inspector.dispose();
    assert.equal(host.registry.listenerCount('traffic'), 0);
  });
});
