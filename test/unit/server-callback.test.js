import assert from 'node:assert/strict';
import { listenOnLoopback } from '../../src/editor/servers/loopback.ts';

describe("the port for a browser's return", () => {
  let controller;
  beforeEach(() => void (controller = new AbortController()));
  afterEach(() => controller.abort());

  it('takes only the return that is waited for, and closes when that is over', async () => {
    const codes = [];
    const accept = (query) => query.get('state') === 'ours' && codes.push(query.get('code')) > 0;
    const port = await listenOnLoopback(undefined, accept, controller.signal);
    const visit = async (path) => (await fetch(`http://127.0.0.1:${port}${path}`)).status;
    assert.deepEqual([await visit('/favicon.ico'), await visit('/callback?state=other&code=x')], [404, 404]);
    assert.equal(await visit('/callback?state=ours&code=a%2Bb?c'), 200);
    assert.deepEqual(codes, ['a+b?c']);
    controller.abort();
    await assert.rejects(visit('/callback'));
  });

  it('names the fix when a fixed port is taken', async () => {
    const port = await listenOnLoopback(undefined, () => true, controller.signal);
    await assert.rejects(
      listenOnLoopback(port, () => true, controller.signal),
      /is in use.*callbackPort/,
    );
  });
});
