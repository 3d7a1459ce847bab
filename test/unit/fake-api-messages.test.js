import { say } from '../support/fake-api/index.js';
import { assertAccepted, assertRefused, itRefuses } from '../support/fake-api/verdicts.js';
import { assistant, mark, tool, useWire, user } from '../support/fake-api/wire.js';

const hello = say('Hello');
const system = { role: 'system', content: 'Be brief.' };
const chat = (...messages) => ({ tools: [tool('a')], messages });
const after = (...messages) => chat(user(hello), ...messages);
const showing = (...blocks) => chat(user(...blocks));
const use = (id, more) => ({ type: 'tool_use', id, name: 'a', input: {}, ...more });
const result = (id, more) => ({ type: 'tool_result', tool_use_id: id, ...more });
const round = (calls, answers) => after(assistant(...calls), user(...answers));
const answer = (content, more) => round([use('x')], [result('x', { content, ...more })]);
const reference = (name) => ({ type: 'tool_reference', tool_name: name });
const found = { type: 'search_result', source: 's', title: 't', content: [hello] };
const pdf = (data) => ({ type: 'document', source: { type: 'base64', media_type: 'application/pdf', data } });
const image = (data, type = 'image/gif') => ({ type: 'image', source: { type: 'base64', media_type: type, data } });
const copies = (length, block) => Array.from({ length }, () => block);
const summary = { type: 'compaction', content: 'So far' };
const compacted = (request) => ({ ...request, beta: 'compact-2026-09-04' });

/** The start of a GIF, which is all that its size is read from. */
function gif(width, bytes = 32) {
  const data = Buffer.alloc(bytes);
  data.write('GIF89a');
  data.writeUInt16LE(width, 6);
  data.writeUInt16LE(1, 8);
  return data.toString('base64');
}
const dot = image(gif(1));

const running = { type: 'server_tool_use', id: 'srvtoolu_1', name: 'code_execution', input: {} };
const fromCode = use('x', { caller: { type: 'code_execution_20260521', tool_id: running.id } });
const withCode = (request, container) => ({
  ...request,
  container,
  tools: [tool('a'), { type: 'code_execution_20260521', name: 'code_execution' }],
});

describe('the fake API on messages', () => {
  const wire = useWire();

  // prettier-ignore
  itRefuses(wire, [
    ['an unknown block', showing({ type: 'audio' }), /Input tag 'audio'/],
    ['an unknown field in a block', showing({ ...hello, _meta: {} }), /messages.0.content.0._meta: Extra/],
    ['no messages', chat(), /at least one message/],
    ['an empty user message', showing(), /non-empty content/, chat(user(hello), user(hello))],
    ['an empty assistant message', round([], [hello]), /non-empty content/, round([hello], [hello])],
    ['empty text', showing(say('')), /non-whitespace/],
    ['blank text in a result', answer([say(' \n')]), /non-whitespace/, answer([])],
    ['a reference to a missing tool', answer([reference('b')]), /'b' not found.* tool_reference_unresolved/, answer([reference('a')])],
    ['a reference beside text', answer([reference('a'), hello]), /cannot be mixed/, round([use('x')], [result('x', { content: [reference('a')] }), hello])],
    ['a reference outside a result', showing(reference('a')), /belongs in a tool_result/],
    ['a search result beside text', answer([found, hello]), /cannot be mixed/, answer([found])],
    ['an unanswered call', round([use('x'), use('y')], [result('x')]), /without `tool_result`.*y/, round([use('x'), use('y')], [result('y'), result('x')])],
    ['text before a result', round([use('x')], [hello, result('x')]), /without `tool_result`/],
    ['a call at the very end', after(assistant(use('x'))), /without `tool_result`/],
    ['a call from the user', showing(use('x')), /cannot be in user messages/],
    ['a result without a call', showing(result('x')), /unexpected `tool_use_id`/],
    ['one id for two calls', round([use('x'), use('x')], [result('x')]), /must be unique/],
    ['two results for a call', round([use('x')], [result('x'), result('x')]), /single result/],
    ['an illegal id', round([use('x.1')], [result('x.1')]), /pattern/],
    ['input that is no object', round([use('x', { input: [] })], [result('x')]), /should be an object/],
    ['an empty error', answer([], { is_error: true }), /cannot be empty/, answer([hello], { is_error: true })],
    ['an image in an error', answer([dot], { is_error: true }), /must be type `text`/, answer([hello, dot, pdf('JVBERg==')])],
    ['a call inside a result', answer([use('y')]), /Input tag 'tool_use'/],
    ['a status on an error', answer([hello], { is_error: true, status: 'completed' }), /status/],
    ['a running result without the wait tool', answer([hello], { status: 'running' }), /wait tool/, { ...answer([hello], { status: 'running' }), tools: [{ type: 'wait_20261101', name: 'wait' }] }],
    ['words while a server call is pending', withCode(round([running, use('x')], [result('x'), hello])), /without a corresponding/, withCode(round([running, use('x')], [result('x')]))],
    ['a pending server call without its tool', after(assistant(running)), /needs its tool/, withCode(after(assistant(running)))],
    ['a call from code without its container', withCode(round([running, fromCode], [result('x')])), /container_id/, withCode(round([running, fromCode], [result('x')]), 'c')],
    ['an image for a call from code', withCode(round([running, fromCode], [result('x', { content: [dot] })]), 'c'), /must be text/],
    ['a document from the assistant', round([pdf('JVBERg==')], [hello]), /document/, showing(pdf('JVBERg=='))],
    ['citations on user text', showing({ ...hello, citations: [{}] }), /citations/, showing({ ...hello, citations: [] })],
    ['a system message first', chat(system, user(hello)), /must follow/, after(system)],
    ['a system message after a reply', after(assistant(hello), system), /must follow/],
    ['a user message after a system message', after(system, user(hello)), /must precede/, after(system, assistant(hello), user(hello))],
    ['a system message for a model without them', { ...after(system), model: 'claude-sonnet-5' }, /not supported/],
    ['an image of another type', showing(image(gif(1), 'image/bmp')), /not supported/, showing(dot)],
    ['a mislabelled image', showing(image(gif(1), 'image/png')), /does not appear/],
    ['an empty image', showing(image('')), /image cannot be empty/],
    ['an empty document', showing(pdf('')), /document content cannot be empty/],
    ['a corrupt image', showing(image('AAAA')), /media_processing_failed/],
    ['an image over 10 MB', () => showing(image(gif(1, 7_500_003))), /10 MB/],
    ['an image over 8000 px', answer([image(gif(8001))]), /image_dimensions_too_large/, answer([image(gif(8000))])],
    ['over 2000 px among 21 images', showing(...copies(21, image(gif(2001)))), /2000/, showing(...copies(20, image(gif(2001))))],
    ['601 images', showing(...copies(601, dot)), /too many images/, showing(...copies(600, dot))],
    ['101 images on a smaller model', { ...showing(...copies(101, dot)), model: 'claude-haiku-4-5' }, /too many images/],
    ['five cache marks', mark(showing(...copies(4, mark(hello)))), /maximum of 4/, mark(showing(...copies(3, mark(hello))))],
    ['an hour after five minutes', showing(mark(hello), mark(hello, '1h')), /must not come after/, showing(mark(hello, '1h'), mark(hello))],
    ['an unknown lifetime', showing(mark(hello, '2h')), /ttl/],
    ['two lifetimes for the last block', mark(showing(mark(hello, '1h'))), /must equal/, mark(showing(mark(hello, '1h')), '1h')],
    ['a mark inside a result', answer([mark(hello)]), /may not be specified within/, round([use('x')], [mark(result('x'))])],
    ['a summary without its beta', chat(assistant(summary), user(hello)), /Input tag 'compaction'/],
    ['a misplaced summary', compacted(round([summary], [hello])), /compaction_block_misplaced/, compacted(chat(assistant(summary), user(hello)))],
  ]);

  it('refuses encrypted content that it did not issue', async () => {
    const citing = (index) => ({
      ...hello,
      citations: [{ type: 'web_search_result_location', encrypted_index: index }],
    });
    wire.api.script(citing('issued'));
    await wire.post();
    assertRefused(await wire.post(round([citing('altered')], [hello])), /altered/);
    assertAccepted(await wire.post(round([citing('issued')], [hello])));
  });
});
