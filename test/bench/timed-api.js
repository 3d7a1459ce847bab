// A Messages API that only keeps time. The strict one takes longer to check a request than Patchbay does to make it.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { modelInfo, MODELS } from '../support/fake-api/models.js';
import { normalise } from '../support/fake-api/replies.js';
import { streamMessage } from '../support/fake-api/stream.js';

export class TimedApi {
  /** `{ date, at, repliedAt }`: when the request had arrived whole, and when its reply was about to be written. */
  requests = [];
  #script = [];
  #ids = 0;
  #last;
  #server = createServer((request, response) => void this.#serve(request, response));

  static async start() {
    const api = new TimedApi();
    await once(api.#server.listen(0, '127.0.0.1'), 'listening');
    api.url = `http://127.0.0.1:${api.#server.address().port}`;
    return api;
  }

  /** Starts a new record, with these replies and then "Done." */
  script(replies = []) {
    [this.#script, this.requests] = [[...replies], []];
  }

  get last() {
    return JSON.parse(this.#last);
  }

  /** From each reply to the next request. */
  get gaps() {
    return this.requests.slice(1).map(({ at }, i) => at - this.requests[i].repliedAt);
  }

  close() {
    this.#server.closeAllConnections();
    this.#server.close();
  }

  async #serve(request, response) {
    const body = await buffer(request);
    const [, model] = /\/models\/([^?]+)/.exec(request.url) ?? [];
    if (model) {
      response.setHeader('content-type', 'application/json').end(JSON.stringify(modelInfo(model, MODELS[model])));
      return;
    }
    const arrival = { date: Date.now(), at: performance.now() };
    this.#last = body;
    const message = this.#compose(normalise(this.#script.shift() ?? 'Done.').content);
    this.requests.push({ ...arrival, repliedAt: performance.now() });
    await streamMessage(response, message, {});
  }

  #compose(blocks) {
    const isCall = ({ type }) => type === 'tool_use';
    return {
      type: 'message',
      role: 'assistant',
      id: `msg_${++this.#ids}`,
      content: blocks.map((block) => (isCall(block) ? { id: `toolu_${++this.#ids}`, ...block } : block)),
      stop_reason: blocks.some(isCall) ? 'tool_use' : 'end_turn',
      usage: { input_tokens: 100, output_tokens: 10 },
    };
  }
}
