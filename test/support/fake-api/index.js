// A strict stand-in for the Messages API. It refuses what the real one is known to refuse, and replies as scripted.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { checkCacheMarks, PromptCache } from './cache.js';
import { checkMessages } from './message-rules.js';
import { modelInfo, MODELS } from './models.js';
import { isThinking, promptTokens } from './prompt.js';
import { demand, Refusal } from './refusal.js';
import { normalise, think } from './replies.js';
import { checkAgainstModel, checkRequest } from './request-rules.js';
import { checkSignatures, sign } from './signatures.js';
import { streamMessage } from './stream.js';
import { checkTools } from './tool-rules.js';

export { extendsRequest } from './prompt.js';
export { call, overloaded, resultsIn, say, search, think, serverCall, serverResult } from './replies.js';

const NOT_FOUND = { status: 404, type: 'not_found_error' };

export class FakeApi {
  key = 'made-up-key-for-tests';
  /** The `plain` profile is a gateway: the basic API only, and no Models API. */
  profile;
  models = { ...MODELS };
  /** Accepted message requests: `{ body, headers, usage, at, answeredAt }`. */
  requests = [];
  /** The message of every request that broke a rule. A test of the product expects none. */
  refusals = [];
  /** Replies when the script has run out. */
  fallback = () => 'Done.';
  #script = [];
  #cache = new PromptCache();
  #issued = new Set();
  #ids = 0;
  #server = createServer((request, response) =>
    this.#serve(request, response).catch((error) => this.#refuse(response, error)),
  );

  static async start({ profile = 'claude' } = {}) {
    const api = new FakeApi();
    api.profile = profile;
    await once(api.#server.listen(0, '127.0.0.1'), 'listening');
    api.url = `http://127.0.0.1:${api.#server.address().port}`;
    return api;
  }

  /** Queues replies, one for each request: see replies.js. */
  script(...replies) {
    this.#script.push(...replies);
  }

  /** Forgets the script and the record, for a test that shares this API with others. */
  reset() {
    [this.#script, this.requests, this.refusals] = [[], [], []];
  }

  get last() {
    return this.requests.at(-1).body;
  }

  close() {
    this.#server.closeAllConnections();
    this.#server.close();
  }

  async #serve(request, response) {
    const { headers } = request;
    const raw = await text(request);
    const at = performance.now();
    const path = request.url.split('?')[0];
    const json = (value) => response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    demand(headers['anthropic-version'], 'anthropic-version: header is required');
    const key = headers['x-api-key'] ?? headers.authorization?.replace('Bearer ', '');
    demand(key === this.key, 'invalid API key', { status: 401, type: 'authentication_error' });
    if (path.startsWith('/v1/models')) return json(this.#describeModels(path.split('/')[3]));

    const counting = path === '/v1/messages/count_tokens';
    demand(path === '/v1/messages' || counting, 'Not found', NOT_FOUND);
    const { body, model } = this.#check(raw, headers, counting);
    if (counting) return json({ input_tokens: promptTokens(body) });
    const record = { body, headers, at };
    this.requests.push(record);
    const next = this.#script.shift() ?? this.fallback;
    const reply = normalise(typeof next === 'function' ? await next(body) : next);
    if (reply.http) throw new Refusal(reply.http.message, reply.http);

    const message = this.#compose(body, model, reply);
    record.usage = message.usage;
    await (body.stream ? streamMessage(response, message, reply) : json(message));
    record.answeredAt = performance.now();
  }

  #check(raw, headers, counting) {
    try {
      demand(Buffer.byteLength(raw) <= 128_000_000, 'Request exceeds the maximum size', {
        status: 413,
        type: 'request_too_large',
      });
      const body = JSON.parse(raw);
      const betas = headers['anthropic-beta']?.split(',') ?? [];
      const context = {
        betas,
        counting,
        plain: this.profile === 'plain',
        model: this.models[body.model],
        issued: this.#issued,
      };
      checkRequest(body, context);
      demand(context.model, `model: ${body.model}`, NOT_FOUND);
      for (const check of [checkTools, checkMessages, checkAgainstModel, checkCacheMarks, checkSignatures])
        check(body, context);
      return { body, model: context.model };
    } catch (error) {
      this.refusals.push(error.message);
      throw error instanceof Refusal ? error : new Refusal(`The request is malformed: ${error.message}`);
    }
  }

  #describeModels(id) {
    demand(this.profile !== 'plain' && (!id || this.models[id]), `model: ${id}`, NOT_FOUND);
    if (id) return modelInfo(id, this.models[id]);
    return { data: Object.entries(this.models).map(([name, model]) => modelInfo(name, model)), has_more: false };
  }

  #compose(body, model, reply) {
    const content = reply.content.map((block) =>
      block.type === 'tool_use'
        ? this.#address(body, block)
        : { ...(block.type === 'text' && { citations: null }), ...block },
    );
    const thinks = body.thinking ? body.thinking.type !== 'disabled' : model.thinksByDefault;
    if (thinks && reply.thinking !== false && !content.some(isThinking)) {
      content.unshift(think(body.thinking?.display === 'summarized' ? 'Working out the next step.' : ''));
    }
    sign(body, content);
    for (const [, encrypted] of JSON.stringify(content).matchAll(/"encrypted_(?:content|index)":"([^"]*)"/g))
      this.#issued.add(encrypted);
    return {
      type: 'message',
      role: 'assistant',
      id: `msg_${++this.#ids}`,
      model: body.model,
      content,
      stop_reason: reply.stop ?? (content.some(({ type }) => type === 'tool_use') ? 'tool_use' : 'end_turn'),
      stop_details: reply.stopDetails ?? null,
      container: reply.container ?? null,
      usage: {
        ...this.#cache.account(body, model),
        output_tokens: Math.ceil(JSON.stringify(content).length / 4),
        ...reply.usage,
      },
    };
  }

  /** Gives a call its id, and the form that the request's tools call for: a toolset's member, itself or `call_tool`. */
  #address(body, block) {
    const has = (name) => body.tools?.some((tool) => tool.name === name);
    const id = `toolu_${++this.#ids}`;
    if (block.name === 'computer' && body.tools?.some(({ type }) => type === 'computer_toolset_20260801')) {
      const { action, ...input } = block.input;
      return { id, ...block, name: action, toolset_name: 'computer', input };
    }
    if (has(block.name) || !has('call_tool')) return { id, ...block };
    const json = block.json && `{"name":"${block.name}","arguments":${block.json}}`;
    return { id, ...block, name: 'call_tool', input: { name: block.name, arguments: block.input }, json };
  }

  #refuse(response, error) {
    // Anything but a refusal is a mistake in a test's script.
    if (!(error instanceof Refusal)) this.refusals.push(error.stack);
    const { status = 400, type = 'invalid_request_error', message, code, headers } = error;
    if (response.headersSent) return response.destroy();
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(
      JSON.stringify({ type: 'error', error: { type, message, ...(code && { details: { error_code: code } }) } }),
    );
  }
}
