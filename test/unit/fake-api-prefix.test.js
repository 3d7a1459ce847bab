import assert from 'node:assert/strict';
import { call, extendsRequest, say } from '../support/fake-api/index.js';
import { assertAccepted, assertRefused } from '../support/fake-api/verdicts.js';
import { assistant, mark, tool, useWire, user } from '../support/fake-api/wire.js';

const deferred = (name) => tool(name, { defer_loading: true });

describe('the fake API on signed thinking', () => {
  const wire = useWire();
  const BOUND = /bound to a different conversation/;
  let request;
  const blocks = (index) => request.messages[index].content;

  // Three replies, each opening with thinking, at 1, 3 and 5. The first one's call loads the tool `found`.
  beforeEach(async () => {
    request = {
      system: 'Be brief.',
      tools: [tool('a'), deferred('found'), deferred('unused')],
      messages: [user(say('Hello'))],
    };
    wire.api.script(call('a'));
    for (let turn = 0; turn < 3; turn++) {
      const { content } = await wire.post(request);
      const loading = [{ type: 'tool_reference', tool_name: 'found' }];
      const next = turn ? say('Go on') : { type: 'tool_result', tool_use_id: content[1].id, content: loading };
      request.messages.push(assistant(...content), user(next));
    }
  });

  for (const [what, change, reason = BOUND] of [
    ['a new system prompt', () => (request.system = 'It is Monday.')],
    ['another loaded tool', () => request.tools.push(tool('b'))],
    ['a reworded tool', () => (request.tools[0].description = 'New')],
    ['a tool that is no longer deferred', () => delete request.tools[2].defer_loading],
    ['a change to a referenced tool', () => (request.tools[1].description = 'New')],
    ['a shortened result', () => (blocks(2)[0].content = [])],
    ['a summary before kept turns', () => request.messages.splice(0, 3, user(say('Summary')))],
    ['a gap in the thinking', () => blocks(3).shift()],
    ['a forged signature', () => (blocks(5)[0].signature = 'forged'), /Invalid `signature` in `thinking` block /],
    ['edited thinking', () => (blocks(5)[0].thinking = 'Edited'), /cannot be modified/],
    ['a reply that ends in thinking', () => blocks(5).pop(), /final block/],
    ['a cache mark on thinking', () => (blocks(5)[0] = mark(blocks(5)[0])), /cache_control: Extra/],
  ]) {
    it(`refuses ${String(what)}`, async () => {
      change();
      assertRefused(await wire.post(request), reason);
    });
  }

  for (const [what, change] of [
    [
      'another model and effort',
      () => Object.assign(request, { model: 'claude-fable-5-2', output_config: { effort: 'low' } }),
    ],
    ['tools turned off', () => (request.tool_choice = { type: 'none' })],
    ['cache marks and key order', () => (request.tools[0] = mark({ input_schema: { type: 'object' }, name: 'a' }))],
    ['changes to tools that nothing refers to', () => request.tools.splice(2, 1, deferred('new'))],
    ['leaving out the oldest thinking', () => blocks(1).shift()],
    ['leaving out the newest thinking', () => blocks(5).shift()],
    ['any change without thinking', () => [1, 3, 5].map((i) => blocks(i).shift()) && (request.system = 'New')],
    [
      'any change when stale blocks may be dropped',
      () =>
        Object.assign(request, {
          system: 'New',
          beta: 'thinking-binding-controls-2026-08-01',
          thinking: { type: 'adaptive', block_binding: { prefix_mismatch_behavior: 'drop_block' } },
        }),
    ],
  ]) {
    it(`accepts ${String(what)}`, async () => {
      change();
      assertAccepted(await wire.post(request));
    });
  }

  it('tells a request that extends another from one that edits it', () => {
    const first = wire.api.requests[0].body;
    assert.ok(extendsRequest(first, { ...request, tools: [mark(tool('a')), deferred('new')] }));
    for (const edit of [{ system: 'New' }, { tools: [tool('b')] }, { messages: request.messages.slice(2) }])
      assert.ok(!extendsRequest(first, { ...request, ...edit }));
  });
});

describe('the fake API on the prompt cache', () => {
  const wire = useWire();
  const long = say('word '.repeat(1_000));
  const start = { tools: [tool('a')], system: [mark(long)], messages: [user(mark(long))] };
  const grown = (blocks) => ({
    messages: [user(long, ...Array.from({ length: blocks - 1 }, () => say('x')), mark(say('x')))],
  });

  async function usage(fields) {
    const { usage: used } = await wire.post({ ...start, ...fields });
    return { fresh: used.input_tokens, written: used.cache_creation_input_tokens, read: used.cache_read_input_tokens };
  }

  it('writes a prefix once, then reads it and bills only what follows', async () => {
    const { written, ...rest } = await usage();
    assert.deepEqual(rest, { fresh: 0, read: 0 });
    assert.deepEqual(await usage(), { fresh: 0, written: 0, read: written });
    const longer = await usage({ messages: [user(long, mark(say('Marked')), say('Unmarked'))] });
    assert.equal(longer.read, written);
    assert.ok(longer.written > 0 && longer.fresh > 0);
  });

  it("caches nothing without a mark, or below the model's minimum", async () => {
    for (const fields of [{ system: [long], messages: [user(long)] }, { model: 'claude-haiku-4-5' }]) {
      await usage(fields);
      const { written, read } = await usage(fields);
      assert.deepEqual([written, read], [0, 0]);
    }
  });

  it('loses everything to a change of loaded tools or model, and nothing to a deferred tool', async () => {
    const { written } = await usage();
    assert.equal((await usage({ tools: [tool('b')] })).read, 0);
    assert.equal((await usage({ model: 'claude-sonnet-5-6' })).read, 0);
    assert.equal((await usage({ tools: [tool('a'), deferred('b')] })).read, written);
  });

  it('loses the messages alone to a change of effort', async () => {
    const { written } = await usage();
    const { read } = await usage({ output_config: { effort: 'low' } });
    assert.ok(read > 0 && read < written);
  });

  it('looks back 20 positions and no further', async () => {
    const { written } = await usage();
    assert.ok((await usage(grown(21))).read < written);
    assert.equal((await usage(grown(20))).read, written);
  });
});
