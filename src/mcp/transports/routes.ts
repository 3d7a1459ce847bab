import { resolve } from 'node:path';
import {
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SseError,
  type FetchLike,
  type Transport,
} from '@modelcontextprotocol/client';
import { programEnvironment } from '../../processes/environment';
import type { HttpConfig, ServerConfig, StdioConfig } from '../config';
import { SignInRequired } from '../errors';
import type { Era } from '../listing';
import type { ServerLog } from '../log';
import type { Account } from '../oauth/account';
import { authorizedFetch } from '../oauth/tokens';
import { withMessagesRead } from './bodies';
import { HttpTransport, SseTransport } from './http';
import { withAdvice } from './http-errors';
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

const PROBE_TIMEOUT_MS = { local: 10_000, remote: 30_000 };

/** In the order to try them. */
export function routesTo(target: Target): Route[] {
  const { config } = target;
  return 'command' in config ? localRoutes(config, target) : remoteRoutes(config, target);
}

/** `initialize` goes first, since the newer probe ends or stalls many older servers, and newer ones refuse it cleanly. */
function localRoutes({ command, args = [], env, cwd = '' }: StdioConfig, target: Target): Route[] {
  const launch = { command, args, env: programEnvironment(target.env, env), cwd: resolve(target.folder, cwd) };
  const route = (mode: Route['mode'], probeTimeoutMs?: number): Route => {
    const transport = new StdioTransport(launch, target.log);
    return {
      transport,
      mode,
      probeTimeoutMs,
      explain: (error) => (error instanceof ProtocolError ? error : (transport.failure ?? error)),
      mayBeWrong: (cause) => mode === 'auto' || cause instanceof ProtocolError,
    };
  };
  const asLastTime = target.era === 'modern' ? [route('auto', PROBE_TIMEOUT_MS.local)] : [];
  return [...asLastTime, route('legacy'), route('auto')];
}

function remoteRoutes({ url, headers, type }: HttpConfig, { account }: Target): Route[] {
  const send: FetchLike = account ? authorizedFetch(account) : (...request) => fetch(...request);
  const route = (Kind: typeof HttpTransport | typeof SseTransport, mode: Route['mode']): Route => {
    // While connecting, the SDK rewraps or drops what `fetch` throws.
    let thrown: unknown;
    let overflow: Error | undefined;
    const overflowed = (error: Error) => {
      overflow = error;
      // Left open, it would resume the stream and get the same message again.
      transport.onclose?.();
    };
    const watched: FetchLike = async (url, init) => {
      try {
        return withMessagesRead(await send(url, init), overflowed);
      } catch (error) {
        if (!init?.signal?.aborted) thrown = error;
        throw error;
      }
    };
    const transport: Transport = new Kind({ url, headers, fetch: watched });
    return {
      transport,
      mode,
      probeTimeoutMs: PROBE_TIMEOUT_MS.remote,
      explain: (error) => overflow ?? withAdvice((isFromConnecting(error) && thrown) || error),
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
