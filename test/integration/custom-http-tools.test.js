import assert from 'node:assert/strict';
import { addCustomTools, entry, useWebServers } from '../support/custom-tools.js';
import { call } from '../support/fake-api/index.js';
import { useHosts } from '../support/host.js';
import { makeImage } from '../support/images.js';
import { until } from '../support/scratch.js';

describe('custom HTTP tools', () => {
  const [startHost, serve] = [useHosts(), useWebServers()];
  const get = (path, note) => call('get', { path, note });

  async function start(answer, rest) {
    const server = await serve(answer);
    const headers = { Authorization: '${input:key}', 'X-Note': '${arg:note}' };
    const http = { url: `${server.origin}/\${arg:path}?key=\${input:key}`, headers };
    const host = await startHost({ rules: { allow: ['get'] } });
    addCustomTools(host, { user: [entry('get', ['path', 'note?'], { http, ...rest })] }).enter('key', 'made-up-secret');
    return { host, ...server };
  }

  it('shows the address without its secret, and refuses what would change the request', async () => {
    const { host, requests, origin } = await start();
    const [, dots, header] = await host.run([get('a/b?c', 'hi'), get('..'), get('a', 'x\r\nCookie: y')]);
    assert.equal(host.calls[0].preview.text, `GET ${origin}/a%2Fb%3Fc?key=\${input:key}`);
    assert.deepEqual(
      requests.map(({ url, headers }) => [url, headers['x-note']]),
      [['/a%2Fb%3Fc?key=made-up-secret', 'hi']],
    );
    assert.match(dots.text, /cannot be empty, "\." or "\.\."/);
    assert.match(header.text, /"X-Note" would hold a character that HTTP forbids/);
  });

  it('masks a token that is written out in the entry', async () => {
    const { host, origin } = await start(({ headers }, response) => response.end(headers.authorization));
    const http = { url: origin, headers: { Authorization: 'Bearer made-up-plain-token' } };
    host.configure({ user: [entry('get', [], { http })] });
    assert.equal((await host.run(call('get')))[0].text, 'Bearer [secret]');
  });

  it('follows a redirect within the origin only, and not for ever', async () => {
    const other = await serve();
    const places = { '/moved': '/here', '/away': other.origin, '/loop': '/loop' };
    const { host } = await start(({ url }, response) => {
      const location = places[url.split('?')[0]];
      response.writeHead(location ? 302 : 200, location && { location }).end(location ? '' : 'Here.');
    });
    const [moved, away, loop] = await host.run(['moved', 'away', 'loop'].map((path) => get(path)));
    assert.equal(moved.text, 'Here.');
    for (const { text } of [away, loop]) assert.match(text, /^HTTP 302 Found, to .*not followed/);
    assert.deepEqual(other.requests, []);
  });

  it('reads an image, another charset and an empty answer, and refuses an endless one', async () => {
    const endless = (response) => response.write(Buffer.alloc(2 ** 20), (error) => error || endless(response));
    const answers = {
      image: (response) => response.setHeader('content-type', 'image/png').end(makeImage(8, 8)),
      latin: (response) => response.setHeader('content-type', 'text/plain; charset=ISO-8859-1').end('café', 'latin1'),
      empty: (response) => response.writeHead(204).end(),
      endless,
    };
    const { host } = await start(({ url }, response) => answers[/\w+/.exec(url)[0]](response));
    const results = await host.run(Object.keys(answers).map((path) => get(path)));
    assert.deepEqual(
      results.slice(0, 3).map(({ text }) => text),
      ['[image]', 'café', 'HTTP 204 No Content'],
    );
    assert.match(results[3].text, /larger than 20 MB/);
  });

  it('gives up at the timeout', async () => {
    const { host } = await start((_, response) => response.write('Half'), { timeout: 0.2 });
    assert.match((await host.run(get('slow')))[0].text, /stopped after 0.2 s/);
  });

  it('hangs up on Stop', async () => {
    let open;
    const { host } = await start((_, response) => (open = response));
    const turn = host.run(get('slow'));
    await until(() => open);
    await host.chat.stop();
    await turn;
    await until(() => open.closed);
    assert.equal(host.calls[0].state, 'stopped');
  });
});
