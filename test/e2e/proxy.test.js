import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { useEditor } from '../support/editor/index.js';
import { call, resultsIn, search } from '../support/fake-api/index.js';
import { converse } from '../support/panel/index.js';
import { everythingServer, useListening } from '../support/servers.js';

describe("behind the editor's proxy", () => {
  const tunnels = new Set();
  const proxy = createServer().on('connect', ({ url }, client) => {
    const { hostname, port } = new URL(`http://${url}`);
    tunnels.add(hostname);
    const server = connect(port, '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    pipeline(client, server, client, () => {});
  });
  before(() => once(proxy.listen(0, '127.0.0.1').unref(), 'listening'));
  after(() => void proxy.close());

  // The editor sends nothing for 127.0.0.1 through a proxy.
  const named = (url, name) => url.replace('127.0.0.1', `${name}.localhost`);
  const remote = useListening(everythingServer('streamableHttp'));
  const editor = useEditor({
    settings: ({ api }) => ({
      'http.proxy': `http://127.0.0.1:${proxy.address().port}`,
      'http.useLocalProxyConfiguration': false,
      'patchbay.baseUrl': named(api.url, 'api'),
      'patchbay.mcpServers': { remote: { url: named(remote.url, 'mcp') } },
      'patchbay.permissions': { allow: ['remote/*'] },
    }),
  });

  it('reaches the API and a remote server through it', async () => {
    await converse(editor, 'Go', search('remote__echo'), call('remote__echo', { message: 'far away' }), 'Done.');
    assert.match(resultsIn(editor.api.last)[0].text, /far away/);
    assert.deepEqual(tunnels, new Set(['api.localhost', 'mcp.localhost']));
  });
});
