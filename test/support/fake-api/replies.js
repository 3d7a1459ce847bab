// What a test scripts the model to do. A reply is a block, a list of blocks, or `{ content, ...options }`:
//   stop, stopDetails, usage, container   override what the message ends with
//   thinking: false                       leaves out the thinking block that a reply otherwise opens with
//   fault: 'stall' | 'drop' | 'overloaded'  breaks the stream after `after` deltas (default 2)
//   paceMs                                waits between deltas
//   http: { status, type, message, code, headers }  answers with that error
// A function of the request body may stand for any of them, and may be async.

export const say = (text) => ({ type: 'text', text });
export const think = (thinking) => ({ type: 'thinking', thinking, signature: '' });

/** Calls a tool the way the dialect wants: through `call_tool` where that is the only way. `json` is streamed in place of `input`. */
export const call = (name, input = {}, { json, incomplete } = {}) => ({
  type: 'tool_use',
  name,
  input,
  json,
  incomplete,
});
export const search = (...queries) => call('search_tools', { queries });

export const overloaded = { http: { status: 529, type: 'overloaded_error', message: 'Overloaded' } };

export function normalise(reply) {
  if (typeof reply === 'string') return { content: [say(reply)] };
  return Array.isArray(reply) || reply.type ? { content: [reply].flat() } : reply;
}

/** The results in a request's last round, each with its text joined. */
export function resultsIn({ messages }) {
  const round = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
  return round
    .flatMap(({ content }) => content)
    .filter(({ type }) => type === 'tool_result')
    .map((result) => ({
      ...result,
      text: result.content.map((block) => block.text ?? block.tool_name ?? `[${block.type}]`).join('\n'),
    }));
}

/** A call that runs on Anthropic's side, and its result. */
export const serverCall = (name, input = {}) => ({ type: 'server_tool_use', id: `srvtoolu_${name}`, name, input });
export const serverResult = (name, content, type = name) => ({
  type: `${type}_tool_result`,
  tool_use_id: `srvtoolu_${name}`,
  content,
});
