import assert from 'node:assert/strict';
import { say } from '../support/fake-api/index.js';
import { assertAccepted, itRefuses } from '../support/fake-api/verdicts.js';
import { assistant, mark, tool, useWire, user } from '../support/fake-api/wire.js';

const BINDING = 'thinking-binding-controls-2026-08-01';
const EXTRA = /Extra inputs are not permitted/;
const older = { model: 'claude-haiku-4-5' };
const haiku = { model: 'claude-haiku-5-5' };
const saying = (text) => ({ messages: [user(say(text))] });
const thinking = (type, more) => ({ thinking: { type, ...more } });
const budget = (tokens) => ({ ...older, ...thinking('enabled', { budget_tokens: tokens }) });
const effort = (level) => ({ output_config: { effort: level } });
const choosing = (type, name) => ({ tools: [tool('a')], tool_choice: { type, name } });
const binding = (type) => thinking(type, { block_binding: { prefix_mismatch_behavior: 'drop_block' } });
const editing = { context_management: { edits: [] } };
const prefill = { messages: [user(say('Hello')), assistant(say('Well,'))] };

describe('the fake API on requests and models', () => {
  const wire = useWire();

  // prettier-ignore
  itRefuses(wire, [
    ['a missing version', { headers: { 'anthropic-version': '' } }, /anthropic-version/],
    ['a missing key', { headers: { authorization: '' } }, /key/, {}, 401],
    ['a wrong key', { headers: { authorization: 'Bearer wrong' } }, /key/, {}, 401],
    ['an unknown beta', { beta: 'made-up' }, /Unexpected value\(s\) `made-up`/, { beta: BINDING }],
    ['an unknown field', { colour: 'red' }, EXTRA],
    ['a beta field without its header', editing, EXTRA, { ...editing, beta: 'context-management-2025-06-27' }],
    ['a missing field', { max_tokens: undefined }, /max_tokens: Field required/],
    ...['temperature', 'top_p', 'top_k'].map((name) => [name, { [name]: 1 }, new RegExp(name)]),
    ['half a surrogate pair', saying('\uD83D'), /no low surrogate/, saying('😀')],
    ['a body over 128 MB', () => saying('x'.repeat(128_000_000)), /size/, {}, 413],
    ['an unknown model', { model: 'claude-none' }, /model: claude-none/, {}, 404],
    ['too many output tokens', { max_tokens: 128_001 }, /128001 > 128000/, { max_tokens: 128_000 }],
    ['a fraction of a token', { max_tokens: 1.5 }, /integer/, { max_tokens: 0 }],
    ['too long a prompt', { ...older, ...saying('x'.repeat(900_000)) }, /prompt is too long/, saying('x'.repeat(900_000))],
    ...['enabled', 'disabled', 'between_tools'].map((type) => [`${type} thinking on a new model`, thinking(type), /not supported/, thinking('adaptive')]),
    ['adaptive thinking on an older model', { ...older, ...thinking('adaptive') }, /adaptive thinking is not/, older],
    ['no thinking at the highest efforts', { ...haiku, ...thinking('disabled'), ...effort('max') }, /not supported/, { ...haiku, ...thinking('disabled'), ...effort('high') }],
    ['a display without its beta', thinking('adaptive', { display: 'updates' }), /display/, thinking('adaptive', { display: 'summarized' })],
    ['a small thinking budget', budget(1023), /1024/, budget(1024)],
    ['a budget that leaves no room', budget(2000), /must be greater than/, budget(1999)],
    ['an effort that the model lacks', { ...older, ...effort('low') }, /effort/, effort('low')],
    ['forcing any tool', choosing('any'), /tool_choice/, choosing('none')],
    ['forcing one tool', choosing('tool', 'a'), /tool_choice/, { ...older, ...choosing('tool', 'a') }],
    ['prefill', prefill, /prefill/, { ...older, ...prefill }],
    ['block_binding without its beta', binding('adaptive'), EXTRA, { ...binding('adaptive'), beta: BINDING }],
    ['block_binding with thinking off', { ...haiku, ...binding('disabled'), beta: BINDING }, EXTRA],
  ]);

  it('takes the key in either header', async () => {
    assertAccepted(await wire.post({ headers: { authorization: '', 'x-api-key': wire.api.key } }));
  });

  it('records a refusal, and keeps the scripted reply for the next request', async () => {
    wire.api.script('Kept.');
    await wire.post({ temperature: 0 });
    assert.deepEqual([wire.api.refusals.length, wire.api.requests.length], [1, 0]);
    assert.equal((await wire.post()).content.at(-1).text, 'Kept.');
  });
});

describe('the fake API as a plain gateway', () => {
  const wire = useWire('plain');
  const answered = (content) => ({
    tools: [tool('a')],
    messages: [
      user(say('Hello')),
      assistant({ type: 'tool_use', id: 'c', name: 'a', input: {} }),
      user({ type: 'tool_result', tool_use_id: 'c', content }),
    ],
  });

  // prettier-ignore
  itRefuses(wire, [
    ['any beta', { beta: BINDING }, /anthropic-beta/],
    ['a deferred tool', { tools: [tool('a'), tool('b', { defer_loading: true })] }, EXTRA, { tools: [tool('a'), tool('b')] }],
    ['eager input', { tools: [tool('a', { eager_input_streaming: true })] }, EXTRA],
    ["a tool with Anthropic's schema", { tools: [{ type: 'bash_20250124', name: 'bash' }] }, /tool types/, { tools: [tool('bash')] }],
    ['a server tool', { tools: [{ type: 'web_search_20260318', name: 'web_search' }] }, /tool types/],
    ['a tool reference', answered([{ type: 'tool_reference', tool_name: 'a' }]), /Input tag 'tool_reference'/, answered([say('a')])],
    ['a top-level cache mark', mark({}), EXTRA, { system: [mark(say('Be brief.'))] }],
    ['a container', { container: 'c' }, EXTRA],
    ['the Models API', { path: '/v1/models/claude-opus-5-6' }, /model/, {}, 404],
  ]);
});
