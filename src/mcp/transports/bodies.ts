import { Lines } from './lines';
import { LONGEST_MESSAGE, readMessages, TOO_LONG } from './messages';

/** The response with each message read as on stdio, before the SDK parses it. One past the limit ends the body. */
export function withMessagesRead(response: Response, overflowed: (error: Error) => void): Response {
  if (!response.body) return response;
  const limit = (length: number) => {
    if (length <= LONGEST_MESSAGE) return;
    const error = new Error(TOO_LONG);
    overflowed(error);
    throw error;
  };
  const isStream = /event-stream/i.test(response.headers.get('content-type') ?? '');
  const text = response.body.pipeThrough(new TextDecoderStream()).pipeThrough((isStream ? events : whole)(limit));
  return new Response(text.pipeThrough(new TextEncoderStream()), response);
}

type Limit = (length: number) => void;

function events(limit: Limit): TransformStream<string, string> {
  const lines = new Lines(LONGEST_MESSAGE);
  let data: string[] = [];
  let length = 0;
  return new TransformStream({
    transform(text, output) {
      for (const line of lines.push(text).map((whole) => whole.replace(/\r$/, ''))) {
        limit((length += line.length));
        if (line.startsWith('data:')) data.push(line.slice('data:'.length));
        else if (line !== '') output.enqueue(`${line}\n`);
        else {
          const messages = readMessages(data.join('\n'))?.map((message) => `data:${JSON.stringify(message)}\n`);
          output.enqueue(`${messages?.join('\n') ?? data.map((part) => `data:${part}\n`).join('')}\n`);
          data = [];
        }
        if (data.length === 0) length = 0;
      }
    },
  });
}

function whole(limit: Limit): TransformStream<string, string> {
  let text = '';
  return new TransformStream({
    transform: (more) => limit((text += more).length),
    flush(output) {
      const messages = readMessages(text);
      output.enqueue(messages ? JSON.stringify(messages.length === 1 ? messages[0] : messages) : text);
    },
  });
}
