import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkModel } from '../../src/claude/check.ts';
import { Claude } from '../../src/claude/client.ts';
import { TokenCommand } from '../../src/claude/token-command.ts';
import { Redactor } from '../../src/text/redactor.ts';
import { FakeApi } from '../support/fake-api/index.js';
import { cleanEnvironment, scratchFolder } from '../support/scratch.js';

describe('gateways and the key check', () => {
  let api;
  beforeEach(async () => (api = await FakeApi.start({ profile: 'plain' })));
  afterEach(() => api.close());

  const check = (endpoint) =>
    checkModel(new Claude({ baseUrl: api.url, key: api.key, ...endpoint }), 'claude-opus-5-6');
  const command = (...words) => new TokenCommand(words, cleanEnvironment(), new Redactor());

  it('sends extra headers', async () => {
    assert.deepEqual(await check({ headers: { 'x-team': 'tools' } }), { works: true });
    assert.equal(api.requests[0].headers['x-team'], 'tools');
  });

  it('gets a fresh token when the last one is refused', async () => {
    const file = join(scratchFolder(), 'token');
    const key = command(process.execPath, '-p', 'fs.readFileSync(process.argv[1], "utf8")', file);
    for (const token of ['made-up-token-1', 'made-up-token-2']) {
      writeFileSync(file, (api.key = token));
      assert.deepEqual(await check({ key }), { works: true });
    }
  });

  it('says why a token command failed', async () => {
    const { failure } = await check({
      key: command(process.execPath, '-e', 'console.error("signed out"); process.exit(3)'),
    });
    assert.match(failure.message, /apiKeyCommand failed.*code 3.*signed out/);
    assert.match((await check({ key: command('no-such-program') })).failure.message, /no-such-program/);
  });

  it('tells a wrong key from a refused model, and offers a model that works', async () => {
    assert.equal((await check({ key: 'wrong' })).failure.fix, 'set-key');
    api.script({ http: { status: 400, message: 'This model requires 30-day data retention.' } });
    assert.equal((await check()).workingModel, 'claude-sonnet-5-6');
  });
});
