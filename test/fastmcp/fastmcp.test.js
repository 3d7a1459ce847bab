import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { progressOf, serverOf, textIn, useTool, withDemo } from '../support/demo.js';
import { call } from '../support/fake-api/index.js';
import { FASTMCP_OFFLINE, fastmcpPython } from '../support/fastmcp.js';
import { useHosts } from '../support/host.js';
import { makeImage } from '../support/images.js';
import { lastResults } from '../support/probes.js';
import { cleanEnvironment } from '../support/scratch.js';

const SERVER = fileURLToPath(new URL('server.py', import.meta.url));

for (const transport of ['stdio', 'http', 'sse']) {
  describe(`a Python FastMCP server over ${transport}`, () => {
    const start = useHosts();
    let entry, child;

    before(async () => {
      entry = { command: fastmcpPython(), args: [SERVER], env: FASTMCP_OFFLINE };
      if (transport === 'stdio') return;
      const options = { env: { ...cleanEnvironment(), ...FASTMCP_OFFLINE }, stdio: ['ignore', 'pipe', 'inherit'] };
      child = spawn(entry.command, [SERVER, transport], options);
      entry = { url: `http://127.0.0.1:${parseInt(await once(child.stdout, 'data'))}/mcp` };
    });
    after(() => child?.kill('SIGKILL'));

    it('has every tool, resource and prompt work', async () => {
      const host = await withDemo(start, entry);
      await host.registry.settled(120_000);
      const server = serverOf(host);
      const text = async (name, input) => (await useTool(host, name, input)).text;
      assert.deepEqual(
        server.tools.map(({ name }) => name),
        ['add', 'badge', 'picture', 'fail', 'interview'],
      );
      assert.equal(await text('add', { a: 41 }), '42');
      assert.equal(
        await text('badge', { person: { name: 'Zoë' }, tags: ['x'] }),
        '{"id":9223372036854775001,"name":"Zoë","tags":["x"]}',
      );
      assert.equal(await text('picture', { hex: Buffer.from(makeImage(4, 4)).toString('hex') }), '[image]');
      assert.match(await text('fail'), /^No such note\nThe server reported this error/);

      const progress = progressOf(host);
      host.api.script(call('demo__interview'), 'Less is more.');
      const turn = host.ask();
      assert.equal((await host.answer({ accepted: true, values: { name: 'Al' } })).kind, 'form');
      assert.equal((await host.answer()).kind, 'sampling');
      await turn;
      assert.equal(lastResults(host)[0].text, `Al: Less is more. (${basename(host.workspace)})`);
      assert.deepEqual(progress, ['Asking']);
      assert.match(server.log.text, /Interview begun/);

      assert.equal(textIn(await server.readResource(server.resources[0].uri)), 'Buy oat milk');
      assert.equal(textIn(await server.readResource(server.templates[0].uriTemplate.replace('{id}', 7))), 'Note 7');
      assert.equal(textIn((await server.getPrompt('tidy', { style: 'gently' }))[0].content), 'Tidy my notes, gently.');
    });
  });
}
