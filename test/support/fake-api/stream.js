import { setTimeout as sleep } from 'node:timers/promises';

const pieces = (text) => text.match(/[^]{1,24}/gu) ?? [];

function eventsOf({ json, incomplete, ...block }) {
  if (block.type === 'text') {
    const citations = (block.citations ?? []).map((citation) => ({ type: 'citations_delta', citation }));
    return [
      { type: 'text', text: '', citations: null },
      [...citations, ...pieces(block.text).map((text) => ({ type: 'text_delta', text }))],
    ];
  }
  if (block.type === 'thinking') {
    const deltas = pieces(block.thinking).map((thinking) => ({ type: 'thinking_delta', thinking }));
    return [
      { ...block, thinking: '', signature: '' },
      [...deltas, { type: 'signature_delta', signature: block.signature }],
    ];
  }
  if (!block.type.endsWith('tool_use')) return [block, []];
  const text = json ?? (Object.keys(block.input).length > 0 ? JSON.stringify(block.input) : '');
  return [
    { ...block, input: {} },
    pieces(text).map((piece) => ({ type: 'input_json_delta', partial_json: piece })),
    incomplete,
  ];
}

/** Sends a message as server-sent events, with the pings and unknown events that real streams have. */
export async function streamMessage(response, message, { fault, after = 2, paceMs }) {
  const send = (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  const { content, stop_reason, stop_details, container, usage } = message;
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  send('message_start', {
    message: { ...message, content: [], stop_reason: null, stop_details: null, usage: { ...usage, output_tokens: 1 } },
  });
  send('ping');
  send('event_from_the_future');
  let sent = 0;
  for (const [index, block] of content.entries()) {
    const [start, deltas, incomplete] = eventsOf(block);
    send('content_block_start', { index, content_block: start });
    for (const delta of deltas) {
      if (fault && sent++ === after) return breakOff(response, fault, send);
      if (response.destroyed) return;
      send('content_block_delta', { index, delta });
      if (paceMs) await sleep(paceMs);
    }
    send('content_block_stop', { index, incomplete });
  }
  if (fault) return breakOff(response, fault, send);
  send('message_delta', {
    delta: { stop_reason, stop_details, container, stop_sequence: null },
    usage: { output_tokens: usage.output_tokens },
  });
  send('message_stop');
  response.end();
}

function breakOff(response, fault, send) {
  if (fault === 'drop') response.socket.end();
  if (fault !== 'overloaded') return;
  send('error', { error: { type: 'overloaded_error', message: 'Overloaded' } });
  response.end();
}
