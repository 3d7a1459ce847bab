import assert from 'node:assert/strict';
import { call, resultsIn, search } from '../support/fake-api/index.js';
import { until } from '../support/scratch.js';
import { api, command, configure, patchbay } from './window.js';

describe('registerTool', () => {
  const registered = [];
  afterEach(() => registered.splice(0).forEach((registration) => registration.dispose()));

  function register(rest) {
    const input_schema = { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] };
    const tool = { name: 'tides', description: 'Gives the high and low tides of a harbour.', input_schema, run() {} };
    registered.push(patchbay.registerTool({ ...tool, ...rest }));
    return registered.at(-1);
  }

  async function resultsOf(...calls) {
    api.script(search('tides'), calls, 'Done.');
    await command('ask', 'Go.');
    return resultsIn(api.last);
  }

  it('adds a tool that search finds and Claude calls with checked arguments, until it is disposed of', async () => {
    await configure('permissions', { allow: ['tides'] });
    const registration = register({ run: async ({ city }) => ({ city, high: '06:12' }) });
    assert.equal((await patchbay.searchTools('when is high tide', 1))[0].name, 'tides');
    const [good, bad] = await resultsOf(call('tides', { city: 'Brest' }), call('tides', {}));
    assert.equal(good.text, '{"city":"Brest","high":"06:12"}');
    assert.match(bad.text, /Invalid arguments/);
    registration.dispose();
    assert.match((await resultsOf(call('tides', { city: 'Brest' })))[0].text, /No tool named "tides"/);
  });

  it('passes on text, content and failures', async () => {
    await configure('permissions', { allow: ['tides'] });
    const answers = {
      text: () => 'High.',
      content: () => ({ content: [{ type: 'text', text: 'Inland.' }], isError: true }),
      throws: () => Promise.reject(new Error('The gauge is down.')),
    };
    register({ run: ({ city }) => answers[city]() });
    const [text, content, thrown] = await resultsOf(...Object.keys(answers).map((city) => call('tides', { city })));
    assert.deepEqual([text.text, text.is_error, content.text, content.is_error], ['High.', undefined, 'Inland.', true]);
    assert.match(thrown.text, /The gauge is down/);
  });

  it('is under the rules, and hears of Stop', async () => {
    let signal;
    register({ run: (_, context) => new Promise(() => (signal = context.signal)) });
    await configure('permissions', { deny: ['tides'] });
    assert.match((await resultsOf(call('tides', { city: 'Brest' })))[0].text, /not run/);
    assert.equal(signal, undefined);

    await configure('permissions', { allow: ['tides'] });
    const turn = resultsOf(call('tides', { city: 'Brest' }));
    await until(() => signal);
    await command('stop');
    await turn;
    assert.ok(signal.aborted);
  });

  it("throws for a bad tool or a name in use, and never takes a built-in's place", async () => {
    assert.throws(() => register({ name: 'two words' }), /"name" must be/);
    assert.throws(() => register({ run: undefined }), /"run" must be a function/);
    register();
    assert.throws(register, /already registered/);
    register({ name: 'calculate', run: () => 'Mine.' });
    assert.match((await resultsOf(call('calculate', { operation: 'multiply', a: 6, b: 7 })))[0].text, /42/);
  });
});
