import assert from 'node:assert/strict';
import { effortFor } from '../../src/claude/models.ts';
import { call, search } from '../support/fake-api/index.js';
import { MODELS } from '../support/fake-api/models.js';
import { DIALECTS, useHosts } from '../support/host.js';
import { lastResults, lastSent } from '../support/probes.js';
import { until } from '../support/scratch.js';

const [newest, older] = [MODELS['claude-opus-5-6'], MODELS['claude-haiku-4-5']];
const sum = () => [search('calculate'), call('calculate', { operation: 'add', a: 40, b: 2 })];

describe('model capabilities', () => {
  const start = useHosts();

  for (const [what, [dialect, model, facts, thinks, maxTokens]] of Object.entries({
    'the Models API over the table': ['claude', 'claude-opus-5-6', { ...older, output: 4_000 }, false, 4_000],
    'the Models API for a model newer than the table': [
      'claude',
      'brand-new',
      { ...newest, output: 20_000 },
      true,
      20_000,
    ],
    'the table when capabilities are null': [
      'claude',
      'claude-opus-5-6',
      { ...newest, capabilities: null },
      true,
      64_000,
    ],
    'the table without a Models API': ['plain', 'claude-haiku-4-5', older, false, 64_000],
    "the table for a gateway's spelling": ['plain', 'us.anthropic.claude-sonnet-5-6-v1', newest, true, 64_000],
    'cautious limits for an unknown model': ['plain', 'local-model', MODELS['local-model'], false, 8_192],
  })) {
    it(`uses ${what}`, async () => {
      const host = await start({ dialect, settings: { model } });
      host.api.models[model] = facts;
      await host.ask();
      const { thinking, max_tokens: most } = host.api.last;
      assert.deepEqual([thinking, most], [thinks ? { type: 'adaptive', display: 'summarized' } : undefined, maxTokens]);
    });
  }

  it('sends the highest effort that the model is known to have, and asks the Models API again after a failure', async () => {
    const host = await start({ settings: { effort: 'max' }, patience: { modelsAgainMs: 1 } });
    const claude = await host.chats.services.claude();
    const { key } = host.api;
    host.api.key = 'another-made-up-key';
    assert.equal(effortFor(await claude.model(host.settings.model), 'max'), 'high');
    host.api.key = key;
    await until(async () => (await claude.model(host.settings.model)).efforts.includes('max'));
    await host.ask();
    assert.deepEqual(host.api.last.output_config, { effort: 'max' });
  });

  for (const model of ['claude-haiku-4-5', 'claude-sonnet-5']) {
    it(`compacts a chat after a switch to ${model}, which cannot take its history`, async () => {
      const host = await start();
      host.api.script(...sum(), 'It is 42.', 'A summary.');
      await host.ask();
      host.settings.model = model;
      await host.chat.compact();
      await host.chat.idle;
      assert.match(lastSent(host), /It is 42/);
      await host.ask();
      assert.match(lastSent(host), /A summary/);
    });
  }

  for (const dialect of DIALECTS) {
    it(`carries one chat through every Claude model (${dialect})`, async () => {
      const host = await start({ dialect });
      const models = Object.keys(MODELS).filter((id) => id.startsWith('claude'));
      for (const model of models) {
        host.settings.model = model;
        host.api.script(...sum());
        await host.ask(`Ask ${model}.`);
        assert.deepEqual([host.api.last.model, lastResults(host)[0].text], [model, '42']);
      }
      for (const model of models) assert.ok(lastSent(host).includes(`Ask ${model}.`), model);
    });
  }
});
