import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { useEditor } from '../support/editor/index.js';
import { call, resultsIn, search } from '../support/fake-api/index.js';
import { converse } from '../support/panel/index.js';
import { everythingServer, useListening } from '../support/servers.js';

/** Nothing listens on these: only the proxy knows where they lead. */
const [API, SERVER] = ['127.0.0.2', '127.0.0.3'];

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

  const remote = useListening(everythingServer('streamableHttp'));
  const editor = useEditor({
    settings({ api, profile }) {
      const http = { 'http.proxy': `http://127.0.0.1:${proxy.address().port}` };
      // code-server takes this setting from its other file.
      profile.writeSettings(http, 'User/settings.json');
      return {
        ...http,
        'patchbay.baseUrl': api.url.replace('127.0.0.1', API),
        'patchbay.mcpServers': { remote: { url: remote.url.replace('127.0.0.1', SERVER) } },
        'patchbay.permissions': { allow: ['remote/*'] },
      };
    },
  });

  it('reaches the API and a remote server through it', async () => {
    await converse(editor, 'Go', search('remote__echo'), call('remote__echo', { message: 'far away' }), 'Done.');
    assert.match(resultsIn(editor.api.last)[0].text, /far away/);
    assert.deepEqual(tunnels, new Set([API, SERVER]));
  });
});
