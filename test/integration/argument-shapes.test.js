import assert from 'node:assert/strict';
import { textResult } from '../../src/tools/tool.ts';
import { call, resultsIn } from '../support/fake-api/index.js';
import { DIALECTS, testTool, useHosts } from '../support/host.js';

const properties = {
  tags: { type: 'array' },
  code: { type: ['string', 'number'] },
  on: { anyOf: [{ type: 'boolean' }, { type: 'null' }] },
  id: { type: 'number' },
};
const echo = testTool('echo', async (input) => textResult(JSON.stringify(input)), {
  inputSchema: { type: 'object', properties },
});

for (const dialect of DIALECTS) {
  describe(`the shape of arguments (${dialect})`, () => {
    const start = useHosts();

    async function echoed(input, options) {
      const host = await start({ dialect, rules: { allow: ['test/*'] }, tools: [echo] });
      host.api.script(call('test__echo', input, options));
      await host.ask();
      return resultsIn(host.api.last)[0].text;
    }

    it('passes values unchanged, and none as an empty object', async () => {
      assert.equal(
        await echoed({ tags: ['x'], code: '007', on: false, id: 6.022e23 }),
        '{"tags":["x"],"code":"007","on":false,"id":6.022e+23}',
      );
      assert.equal(await echoed({}), '{}');
    });

    it('parses a string only where the schema forbids one, before the approval', async () => {
      const host = await start({ dialect, tools: [echo] });
      host.api.script(call('test__echo', { tags: '["x"]', code: '7', on: 'false' }));
      await host.chat.send('go');
      assert.deepEqual((await host.question()).input, { tags: ['x'], code: '7', on: false });
    });

    it('refuses to act on a rounded id', async () => {
      assert.match(await echoed({}, { json: '{"id":9223372036854775001}' }), /not run: an integer in it is too large/);
    });
  });
}
