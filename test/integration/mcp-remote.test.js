import assert from 'node:assert/strict';
import { makeCertificate } from '../support/certificate.js';
import { serverOf, stopTool, useTool, useTools, withDemo } from '../support/demo.js';
import { useHosts } from '../support/host.js';
import { useRemotes } from '../support/remote.js';
import { until } from '../support/scratch.js';

const STREAM = { 'content-type': 'text/event-stream' };
const JSON_BODY = { 'content-type': 'application/json' };

describe('a remote server', () => {
  const start = useHosts();
  const listen = useRemotes();
  let remote, host;

  beforeEach(async () => {
    remote = await listen();
    host = await withDemo(start, { url: remote.url });
    await serverOf(host).start();
    remote.events.length = 0;
  });

  /** Answers calls of `give` in the server's place. */
  function answerWith(answer) {
    remote.intercept = (_request, response, message) => {
      if (message?.params?.name !== 'give') return false;
      remote.events.push('give');
      answer(response, message.id);
      return true;
    };
  }

  it('that forgets its session gets one new one for all waiting calls, and each runs once', async () => {
    remote.sessions.clear();
    const results = await useTools(host, ['echo', { n: 1 }], ['echo', { n: 2 }], ['echo', { n: 3 }]);
    assert.deepEqual(
      results.map(({ text }) => JSON.parse(text).n),
      [1, 2, 3],
    );
    assert.deepEqual([remote.count('initialize'), remote.count('echo')], [1, 3]);
  });

  it('that refuses a listing keeps its session and its tools', async () => {
    remote.intercept = (_request, response, message) =>
      message?.method === 'tools/list' &&
      response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify({ jsonrpc: '2.0', id: message.id, error: { code: -32_603, message: 'Busy' } }));
    await host.registry.refresh();
    assert.equal(serverOf(host).state.name, 'running');
    assert.match(serverOf(host).log.text, /Busy/);
    assert.match((await useTool(host, 'echo', { n: 1 })).text, /"n":1/);
    assert.equal(remote.count('initialize'), 0);
  });

  it('that forgets every session is tried twice', async () => {
    answerWith((response) => response.writeHead(404).end());
    assert.match((await useTool(host, 'give')).text, /forgotten the session/);
    assert.equal(remote.count('give'), 2);
  });

  for (const [what, answer, expected] of [
    ['cuts the connection', (response) => response.destroy(), /other side closed/],
    ['ends the stream', (response) => response.writeHead(200, STREAM).end(), /lost before it answered/],
    ['answers 502', (response) => response.writeHead(502).end('Bad gateway'), /HTTP 502.*Bad gateway/s],
  ]) {
    it(`that ${what} during a call fails it at once, and is not sent it again`, async () => {
      answerWith(answer);
      const { text } = await useTool(host, 'give');
      assert.match(text, expected);
      assert.match(text, /may have taken effect/);
      assert.equal((await useTool(host, 'echo')).text, '{}');
      assert.equal(remote.count('give'), 1);
    });
  }

  it('that drops its idle stream stays running, and is listened to again', async () => {
    const states = new Set();
    host.registry.on('change', () => states.add(serverOf(host)?.state.name));
    const dropped = await until(() => [...remote.streams][0]);
    dropped.destroy();
    await until(() => [...remote.streams].some((stream) => stream !== dropped));
    await useTool(host, 'add', { name: 'fresh' });
    await until(() => host.catalogue.get('demo__fresh'));
    assert.deepEqual([[...states], remote.count('initialize')], [['running'], 0]);
  });

  it('hears of Stop, and has its session ended when it is no longer needed', async () => {
    await stopTool(host, 'hang');
    await until(() => remote.count('cancelled') === 1);
    await serverOf(host).stop();
    assert.equal(remote.sessions.size, 0);
  });

  const data = (id) =>
    `{"jsonrpc":"2.0","id":${id},\n"result":{"structuredContent":[9223372036854775001]},"error":null}`;
  const event = (text) => `: ping\r\n\r\nid: 1\r\ndata: ${text.replaceAll('\n', '\r\ndata: ')}\r\n\r\n`;
  for (const [what, headers, wrap] of [
    ['a JSON body', JSON_BODY, String],
    ['an event of several lines', STREAM, event],
  ]) {
    it(`has the digits of a 64-bit id kept in ${what}`, async () => {
      answerWith((response, id) => response.writeHead(200, headers).end(wrap(data(id))));
      assert.equal((await useTool(host, 'give')).text, '["9223372036854775001"]');
    });

    it(`is refused ${what} of over 64 million characters, and works afterwards`, async () => {
      answerWith((response) => response.writeHead(200, headers).end(wrap(`${'x'.repeat(1_000_000)}\n`.repeat(65))));
      assert.match((await useTool(host, 'give')).text, /over 64 million characters/);
      assert.equal((await useTool(host, 'echo')).text, '{}');
    });
  }
});

describe('a remote server that cannot be used', () => {
  const start = useHosts();
  const listen = useRemotes();
  const reasonOf = async (entry) => serverOf(await withDemo(start, entry)).state.reason;

  it('for its certificate says so, with the fix', async () => {
    const remote = await listen({ tls: makeCertificate().tls });
    assert.match(await reasonOf({ url: remote.url }), /self-signed certificate.*NODE_EXTRA_CA_CERTS/);
    assert.deepEqual(remote.events, []);
  });

  it('because it has stopped says so', async () => {
    const remote = await listen();
    remote.close();
    assert.match(await reasonOf({ url: remote.url }), /ECONNREFUSED.*Check that the server is running/);
  });

  for (const [status, advice] of [
    [401, /HTTP 401. Check the key/],
    [404, /HTTP 404. Check the entry's "url"/],
  ]) {
    it(`for a ${status} names what to check, and shows no key`, async () => {
      const remote = await listen();
      remote.intercept = (request, response) => response.writeHead(status).end(request.headers.authorization);
      const headers = { Authorization: 'Bearer made-up-key-for-tests' };
      const reason = await reasonOf({ url: remote.url, headers });
      assert.match(reason, advice);
      assert.doesNotMatch(reason, /made-up/);
    });
  }

  it('for a key in a header of its own gives the reason, and offers no sign-in', async () => {
    const remote = await listen();
    remote.intercept = (_request, response) => response.writeHead(401).end('The key has expired');
    assert.match(await reasonOf({ url: remote.url, headers: { 'X-API-Key': 'made-up' } }), /HTTP 401. Check the key/);
  });

  it('for a redirect to another origin sends nothing there', async () => {
    const [remote, other] = [await listen(), await listen()];
    remote.intercept = (_request, response) => response.writeHead(307, { location: other.url }).end();
    assert.match(await reasonOf({ url: remote.url, headers: { 'X-Key': 'made-up' } }), /redirect/i);
    assert.deepEqual(other.events, []);
  });
});
