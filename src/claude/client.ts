import { setTimeout as sleep } from 'node:timers/promises';
import { Anthropic, NotFoundError, type ClientOptions } from '@anthropic-ai/sdk';
import type { BetaUsage } from '@anthropic-ai/sdk/resources/beta/messages';
import type { ReplyItem } from '../protocol/items';
import { untilAborted } from '../waiting/until-aborted';
import { explain, isPassing, requestedWaitMs } from './errors';
import { describeModel, type Model } from './models';
import type { Reply } from './reply';
import type { Request } from './request';
import type { TokenCommand } from './token-command';

export interface Endpoint {
  baseUrl: string;
  key: string | TokenCommand;
  headers?: Record<string, string>;
}

export interface StreamListener {
  /** `block` is the position in the reply. */
  delta(block: number, kind: ReplyItem['kind'], text: string): void;
  /** Called for every attempt that began, since failed and stopped ones are billed too. */
  billed(usage: BetaUsage): void;
  /** What has streamed so far is void. */
  retrying(status: string): void;
}

type Bill = { usage?: BetaUsage };

export const PATIENCE = {
  attempts: 5,
  firstWaitMs: 1_000,
  longestWaitMs: 60_000,
  silenceMs: 120_000,
  modelsMs: 3_000,
  modelsAgainMs: 300_000,
};

/** The SDK adds `ANTHROPIC_CUSTOM_HEADERS` to every request, and those were not meant for just any endpoint. */
class ExplicitClient extends Anthropic {
  constructor(options: ClientOptions) {
    super(options);
    (Reflect.get(this, '_options') as ClientOptions).defaultHeaders = options.defaultHeaders;
  }
}

/** One endpoint and key. */
export class Claude {
  readonly #api: Anthropic;
  readonly #tokens: TokenCommand | undefined;
  readonly #models = new Map<string, Promise<Model>>();

  constructor(
    { baseUrl, key, headers }: Endpoint,
    private readonly patience = PATIENCE,
  ) {
    this.#tokens = typeof key === 'string' ? undefined : key;
    this.#api = new ExplicitClient({
      baseURL: baseUrl,
      apiKey: typeof key === 'string' ? key : () => key.token(),
      defaultHeaders: headers,
      openTelemetry: false,
      logLevel: 'off',
      // The SDK's own retries are silent, and do not cover streams.
      maxRetries: 0,
      timeout: patience.silenceMs,
      streamIdleTimeout: patience.silenceMs,
    });
  }

  model(id: string): Promise<Model> {
    const model =
      this.#models.get(id) ??
      this.#api.models.retrieve(id, {}, { timeout: this.patience.modelsMs }).then(
        (info) => describeModel(id, info),
        (error: unknown) => {
          if (!(error instanceof NotFoundError))
            setTimeout(() => this.#models.delete(id), this.patience.modelsAgainMs).unref();
          return describeModel(id);
        },
      );
    this.#models.set(id, model);
    return model;
  }

  /** Empty where the endpoint has no Models API. */
  async listModels(): Promise<string[]> {
    const page = await this.#api.models
      .list({ limit: 100 }, { timeout: this.patience.modelsMs })
      .catch(() => undefined);
    return (page?.data ?? []).filter(({ lifecycle }) => lifecycle !== 'retired').map(({ id }) => id);
  }

  /** Streams a reply, retrying passing faults. Throws an `ApiFailure`, or the signal's reason. */
  async reply(request: Request, listener: StreamListener, signal: AbortSignal): Promise<Reply> {
    const { attempts, firstWaitMs, longestWaitMs } = this.patience;
    for (let attempt = 1; ; attempt++) {
      if (this.#tokens) await untilAborted(this.#tokens.token(), signal);
      const bill: Bill = {};
      try {
        return await this.#stream(request, listener, bill, signal);
      } catch (error) {
        signal.throwIfAborted();
        const failure = explain(error, request.model);
        if (failure.fix === 'set-key' && this.#tokens && attempt === 1) {
          this.#tokens.forget();
          continue;
        }
        const waitMs = requestedWaitMs(error) ?? firstWaitMs * 2 ** (attempt - 1);
        if (attempt === attempts || !isPassing(error) || waitMs > longestWaitMs) throw failure;
        listener.retrying(
          `${failure.message} Trying again in ${Math.ceil(waitMs / 1000)} s (${attempt + 1} of ${attempts}).`,
        );
        await sleep(waitMs, undefined, { signal });
      } finally {
        // Out here, a failure to record it is not taken for the network's.
        if (bill.usage) listener.billed(bill.usage);
      }
    }
  }

  async #stream(request: Request, listener: StreamListener, bill: Bill, signal: AbortSignal): Promise<Reply> {
    const argumentsJson = new Map<number, string>();
    const stream = this.#api.beta.messages.stream(request, { signal }).on('streamEvent', (event, snapshot) => {
      bill.usage = snapshot.usage;
      if (event.type !== 'content_block_delta') return;
      const { index, delta } = event;
      if (delta.type === 'text_delta') listener.delta(index, 'text', delta.text);
      if (delta.type === 'thinking_delta') listener.delta(index, 'thinking', delta.thinking);
      if (delta.type === 'input_json_delta')
        argumentsJson.set(index, (argumentsJson.get(index) ?? '') + delta.partial_json);
    });
    const message = await stream.finalMessage();
    const cutCalls = new Set<string>();
    message.content.forEach((block, index) => {
      const json = argumentsJson.get(index);
      if (block.type !== 'tool_use' || !json) return;
      try {
        block.input = JSON.parse(json);
      } catch {
        cutCalls.add(block.id);
      }
    });
    return { message, cutCalls };
  }
}
