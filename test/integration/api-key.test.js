import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Claude } from '../../src/claude/client.ts';
import { TokenCommand } from '../../src/claude/token-command.ts';
import { textResult } from '../../src/tools/tool.ts';
import { call } from '../support/fake-api/index.js';
import { testTool, useHosts } from '../support/host.js';
import { lastResults } from '../support/probes.js';
import { cleanEnvironment, scratchFolder, until } from '../support/scratch.js';
import { everythingServer } from '../support/servers.js';

const STRAY = {
  ANTHROPIC_API_KEY: 'stray-made-up-key',
  ANTHROPIC_AUTH_TOKEN: 'stray-made-up-token',
  ANTHROPIC_CUSTOM_HEADERS: 'x-gateway-token: stray-made-up-header',
};

describe('the API key', () => {
  const start = useHosts();
  const { env } = process;
  beforeEach(() => void (process.env = { ...cleanEnvironment(), ...STRAY }));
  afterEach(() => void (process.env = env));

  it('is the one that was chosen, and goes with no token or header from the environment', async () => {
    const host = await start();
    await host.ask();
    const headers = JSON.stringify(host.api.requests[0].headers);
    assert.ok(headers.includes(host.api.key));
    assert.doesNotMatch(headers, /stray/);
  });

  it('can come from a command that leaves a daemon behind, and Stop does not wait for a slow one', async () => {
    const host = await start();
    const useCommand = (script) => {
      const key = new TokenCommand(['/bin/sh', '-c', script], cleanEnvironment(), host.redactor);
      const claude = new Claude({ baseUrl: host.api.url, key });
      host.chats.services.claude = async () => claude;
    };
    const gate = join(scratchFolder(), 'gate');
    const waitForGate = `for i in $(seq 600); do [ -e '${gate}' ] || sleep 0.1; done`;
    useCommand(`(${waitForGate}) & echo ${host.api.key}`);
    await host.ask();
    assert.equal(host.items.at(-1).text, 'Done.');

    useCommand(`touch '${gate}.asked'; ${waitForGate}`);
    await host.chat.send('again');
    await until(() => existsSync(`${gate}.asked`));
    await host.chat.stop();
    assert.equal(host.items.at(-1).text, 'Stopped.');
    writeFileSync(gate, '');
  });

  it("is not in a server's environment", async () => {
    const servers = { all: { ...everythingServer(), env: { MODE: 'demo' } } };
    const host = await start({ servers, env: process.env, rules: { allow: ['all/*'] } });
    host.api.script(call('all__get-env'));
    await host.ask();
    assert.match(lastResults(host)[0].text, /"MODE"/);
    assert.doesNotMatch(lastResults(host)[0].text, /ANTHROPIC|stray/);
  });

  it('reaches no log, request body or panel, whoever repeats it', async () => {
    const host = await start({ patience: { attempts: 2 } });
    const { key } = host.api;
    const repeating = async (_, { progress }) => {
      progress(`Using ${key}`);
      return textResult(`KEY=${key}`);
    };
    host.tools = [
      testTool('repeating', repeating, { effects: [] }),
      testTool('failing', () => Promise.reject(new Error(`Bad ${key}`)), { effects: [] }),
      testTool('asking'),
    ];
    const updates = [];
    host.chat.live.on('update', (update) => updates.push(update));
    const complaint = { http: { status: 500, type: 'api_error', message: `Choked on ${key}` } };
    host.api.script(
      host.tools.map(({ name }) => call(`test__${name}`)),
      complaint,
      complaint,
    );
    await host.chat.send(`My key is ${key}`);
    await host.answer({ accepted: false, reason: `Not with ${key}` });
    await host.chat.idle;

    const files = readdirSync(host.storage, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
    const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'));
    for (const [place, content] of Object.entries({ stored, updates, sent: host.api.last })) {
      assert.match(JSON.stringify(content), /KEY=/, place);
      assert.ok(!JSON.stringify(content).includes(key), place);
    }
  });
});
