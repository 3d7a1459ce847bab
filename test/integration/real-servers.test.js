import assert from 'node:assert/strict';
import { call, search } from '../support/fake-api/index.js';
import { DIALECTS, useHosts } from '../support/host.js';
import { listedServer } from '../support/listed-server.js';
import { lastResults } from '../support/probes.js';
import { until } from '../support/scratch.js';
import { everythingServer, useListening } from '../support/servers.js';

const script = (source) => ({ command: process.execPath, args: ['-e', source] });

describe('a server that fails', () => {
  const start = useHosts();

  it('blocks neither the chat nor the others, and says why', async () => {
    const servers = {
      crashing: script('console.error("token missing"); process.exit(3)'),
      silent: script('process.stdin.resume()'),
      missing: { command: 'no-such-program' },
      healthy: listedServer([{ name: 'a' }]),
    };
    const host = await start({ servers, waitForServers: false, rules: { allow: ['healthy/*'] } });
    const reasonOf = (name) => until(() => host.registry.servers.find(({ entry }) => entry.name === name).state.reason);
    await until(() => host.catalogue.get('healthy__a'));
    assert.match(await reasonOf('crashing'), /code 3.*token missing/s);
    assert.match(await reasonOf('missing'), /no-such-program/);

    host.api.script([call('healthy__a'), call('crashing__a')]);
    await host.ask();
    const [healthy, crashing] = lastResults(host);
    assert.equal(JSON.parse(healthy.text).name, 'a');
    assert.match(crashing.text, /unavailable/);
  });
});

describe('a server over Streamable HTTP', () => {
  const start = useHosts();
  const remote = useListening(everythingServer('streamableHttp'));

  for (const dialect of DIALECTS) {
    it(`is searched, approved and called (${dialect})`, async () => {
      const host = await start({ dialect, servers: { remote } });
      host.api.script(search('remote__get-sum'), call('remote__get-sum', { a: 40, b: 2 }));
      await host.chat.send('Add them');
      assert.equal((await host.answer()).server, 'remote');
      await host.chat.idle;
      assert.match(lastResults(host)[0].text, /is 42/);
      host.assertEachRequestExtendsTheLast();
    });
  }
});
