import { resolve } from 'node:path';
import {
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  SseError,
  type FetchLike,
  type Transport,
} from '@modelcontextprotocol/client';
import { programEnvironment } from '../../processes/environment';
import { clip } from '../../text/clip';
import type { HttpConfig, ServerConfig, StdioConfig } from '../config';
import { SignInRequired } from '../errors';
import type { Era } from '../listing';
import type { ServerLog } from '../log';
import type { Account } from '../oauth/account';
import { authorizedFetch } from '../oauth/tokens';
import { HttpTransport, SseTransport } from './http';
import { StdioTransport } from './stdio';

export interface Target {
  config: ServerConfig;
  folder: string;
  env: NodeJS.ProcessEnv;
  log: ServerLog;
  account?: Account;
  /** What it spoke last time. */
  era?: Era;
}

/** One way that a server might be reached. */
export interface Route {
  transport: Transport;
  mode: 'legacy' | 'auto';
  probeTimeoutMs?: number;
  /** The cause behind an error that the SDK gave. */
  explain(error: unknown): unknown;
  /** Whether another route might still work after this cause. */
  mayBeWrong(cause: unknown): boolean;
}

const HTTP_PROBE_TIMEOUT_MS = 30_000;
const LONGEST_HTTP_ERROR = 300;
const HTTP_ADVICE: Record<number, string> = {
  401: 'Check the key in the entry\'s "headers".',
  403: 'Check that the account or key has access.',
  404: 'Check the entry\'s "url".',
  405: 'Check the entry\'s "url".',
};

/** In the order to try them. */
export function routesTo(target: Target): Route[] {
  const { config } = target;
  return 'command' in config ? localRoutes(config, target) : remoteRoutes(config, target);
}

/** `initialize` goes first, since the newer probe ends or stalls many older servers, and newer ones refuse it cleanly. */
function localRoutes({ command, args = [], env, cwd = '' }: StdioConfig, target: Target): Route[] {
  const launch = { command, args, env: programEnvironment(target.env, env), cwd: resolve(target.folder, cwd) };
  const route = (mode: Route['mode']): Route => {
    const transport = new StdioTransport(launch, target.log);
    return {
      transport,
      mode,
      explain: (error) => (error instanceof ProtocolError ? error : (transport.failure ?? error)),
      mayBeWrong: (cause) => mode === 'auto' || cause instanceof ProtocolError,
    };
  };
  return target.era === 'modern' ? [route('auto'), route('legacy')] : [route('legacy'), route('auto')];
}

function remoteRoutes({ url, headers, type }: HttpConfig, { account }: Target): Route[] {
  const send: FetchLike = account ? authorizedFetch(account) : (...request) => fetch(...request);
  const route = (Kind: typeof HttpTransport | typeof SseTransport, mode: Route['mode']): Route => {
    // While connecting, the SDK rewraps or drops what `fetch` throws.
    let thrown: unknown;
    const watched: FetchLike = (...request) =>
      send(...request).catch((error: unknown) => {
        if (!request[1]?.signal?.aborted) thrown = error;
        throw error;
      });
    return {
      transport: new Kind({ url, headers, fetch: watched }),
      mode,
      probeTimeoutMs: HTTP_PROBE_TIMEOUT_MS,
      explain: (error) => (isFromConnecting(error) && thrown) || withStatus(error),
      mayBeWrong: (cause) => !(cause instanceof SignInRequired),
    };
  };
  const [streamable, sse] = [
    [route(HttpTransport, 'auto'), route(HttpTransport, 'legacy')],
    route(SseTransport, 'legacy'),
  ];
  return type === 'sse' ? [sse, ...streamable] : [...streamable, sse];
}

function isFromConnecting(error: unknown): boolean {
  return error instanceof SseError || (error instanceof SdkError && error.code === SdkErrorCode.EraNegotiationFailed);
}

function withStatus(error: unknown): unknown {
  if (!(error instanceof SdkHttpError)) return error;
  const advice = HTTP_ADVICE[error.status] ?? '';
  return new Error(`It answered HTTP ${error.status}. ${advice}\n${clip(error.message, LONGEST_HTTP_ERROR)}`);
}
