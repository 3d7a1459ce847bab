import assert from 'node:assert/strict';
import { call, say, search } from '../support/fake-api/index.js';
import { testTool, useHosts } from '../support/host.js';

describe('the meter', () => {
  const start = useHosts();

  it('prices each kind of token at its own rate, and counts them all as context', async () => {
    const host = await start();
    const cache_creation = { ephemeral_1h_input_tokens: 20_000, ephemeral_5m_input_tokens: 0 };
    host.api.script({
      content: [say('Hi')],
      usage: {
        input_tokens: 10,
        cache_read_input_tokens: 80_000,
        cache_creation_input_tokens: 20_000,
        cache_creation,
        output_tokens: 100,
      },
    });
    await host.ask();
    const { dollars, contextTokens, windowTokens, cacheHits } = host.chat.meter;
    assert.equal(dollars.toFixed(5), '0.17804');
    assert.deepEqual([contextTokens, windowTokens, cacheHits.toFixed(2)], [100_110, 1_000_000, '0.80']);
  });

  it('says unknown, not zero, for a model without a price', async () => {
    const host = await start({ dialect: 'plain', settings: { model: 'local-model' } });
    await host.ask();
    assert.equal(host.chat.meter.dollars, undefined);
  });

  it('counts a request that broke off', async () => {
    const host = await start();
    const usage = { input_tokens: 100_000, cache_creation_input_tokens: 0, cache_read_input_tokens: 0 };
    host.api.script({ content: [say('Hi')], usage, fault: 'drop' }, { content: [say('Hi')], usage });
    await host.ask();
    assert.equal(host.chat.meter.dollars.toFixed(1), '0.8');
  });

  it('splits the context by part, and shows what search saves', async () => {
    const host = await start({
      tools: ['a', 'b'].map((name) => testTool(name, undefined, { description: 'long '.repeat(600) })),
    });
    await host.ask();
    const before = host.chat.meter.savedTokens;
    host.api.script(search('test__a'), call('current_date'));
    await host.ask();
    const { parts, savedTokens } = host.chat.meter;
    assert.deepEqual(parts.map(({ name }) => name).toSorted(), [
      'Messages',
      'Results',
      'System',
      'Tools: built-in',
      'Tools: test',
    ]);
    assert.ok(before - savedTokens >= 1000 && savedTokens >= 1000);
  });

  it('pauses a turn at the spend limit, and goes on when asked', async () => {
    const host = await start({ settings: { maxSpend: 1 } });
    host.api.script({ content: [call('current_date')], usage: { output_tokens: 60_000 } }, 'Finished.');
    await host.ask();
    assert.match(host.items.at(-1).text, /Paused after spending about \$1\.20/);
    await host.chat.resume();
    await host.chat.idle;
    assert.equal(host.items.at(-1).text, 'Finished.');
  });
});
