import {
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type FetchLike,
  type JSONRPCMessage,
  type RequestId,
  type Transport,
} from '@modelcontextprotocol/client';
import { SessionExpired } from '../errors';

export interface Endpoint {
  url: string;
  headers?: Record<string, string>;
  fetch: FetchLike;
}

const RECONNECTION = {
  initialReconnectionDelay: 1_000,
  reconnectionDelayGrowFactor: 1.5,
  maxReconnectionDelay: 30_000,
  maxRetries: 5,
};
const FAREWELL_MS = 1_000;
const CONNECTION_LOST = { code: -32_000, message: 'The connection was lost before it answered.' };

/** Streamable HTTP. The SDK's own leaves a request waiting for its timeout when its stream is cut. */
export class HttpTransport extends StreamableHTTPClientTransport {
  readonly #unanswered = new Set<RequestId | undefined>();

  constructor({ url, headers, fetch }: Endpoint) {
    super(new URL(url), { requestInit: { headers }, fetch: noticingExpiry(fetch), reconnectionOptions: RECONNECTION });
    this.onmessage = (message) => {
      if (!('method' in message)) this.#unanswered.delete(message.id);
    };
  }

  override async send(message: JSONRPCMessage, options?: Parameters<Transport['send']>[1]): Promise<void> {
    if (!('method' in message && 'id' in message) || options?.onRequestStreamEnd) return super.send(message, options);
    const { id } = message;
    this.#unanswered.add(id);
    const onRequestStreamEnd = () => {
      if (this.#unanswered.has(id)) this.onmessage?.({ jsonrpc: '2.0', id, error: CONNECTION_LOST });
    };
    return super.send(message, { ...options, onRequestStreamEnd });
  }

  override async close(): Promise<void> {
    const cutOff = setTimeout(() => void super.close(), FAREWELL_MS);
    await this.terminateSession().catch(() => {});
    clearTimeout(cutOff);
    await super.close();
  }
}

/** The HTTP+SSE transport of 2024, whose session lasts only as long as its stream. */
export class SseTransport extends SSEClientTransport {
  constructor({ url, headers, fetch }: Endpoint) {
    super(new URL(url), { requestInit: { headers }, fetch });
    this.onerror = (error) => {
      if (error instanceof SseError) setImmediate(() => void this.close());
    };
  }
}

function noticingExpiry(fetch: FetchLike): FetchLike {
  return async (url, init) => {
    const response = await fetch(url, init);
    if (new Headers(init?.headers).has('mcp-session-id') && (await forgotSession(response))) throw new SessionExpired();
    return response;
  };
}

/** The specification says 404. Servers built from the SDK's examples say 400. */
async function forgotSession(response: Response): Promise<boolean> {
  return response.status === 404 || (response.status === 400 && /session/i.test(await response.clone().text()));
}
