import { APIConnectionTimeoutError, APIError } from '@anthropic-ai/sdk';
import { clip } from '../text/clip';
import { describeError } from '../text/errors';
import { ApiFailure, type Flaw } from './failure';

const PASSING_STATUSES = new Set([408, 409, 429]);
const LASTING_TYPES = new Set(['invalid_request_error', 'authentication_error', 'permission_error', 'billing_error']);
/** The API's wording, and that of gateways. */
const TOO_LONG = /(prompt|input) is too long|context[ _]length|exceeds? .*context (size|window|limit)/i;

/** Whether the same request may work in a moment. Errors inside a stream have no status. */
export function isPassing(error: unknown): boolean {
  if (!(error instanceof APIError)) return true;
  const { status, headers, type, errorCode } = error as APIError;
  const advice = headers?.get('x-should-retry');
  if (advice) return advice === 'true';
  if (errorCode === 'enforced_spend_limit_reached') return false;
  return status === undefined ? !LASTING_TYPES.has(type ?? '') : status >= 500 || PASSING_STATUSES.has(status);
}

export function requestedWaitMs(error: unknown): number | undefined {
  const headers = error instanceof APIError ? (error as APIError).headers : undefined;
  return Number(headers?.get('retry-after-ms')) || Number(headers?.get('retry-after')) * 1000 || undefined;
}

export function explain(error: unknown, model: string): ApiFailure {
  if (error instanceof APIConnectionTimeoutError) return new ApiFailure('The API stopped responding.', 'retry');
  const { status, type, apiMessage, errorCode } =
    error instanceof APIError ? (error as APIError) : ({} as Partial<APIError>);
  const said = clip(apiMessage ?? describeError(error), 1_000);
  if (status === 401) return new ApiFailure(`The API key was refused: ${said}`, 'set-key');
  if (status === 404) return new ApiFailure(`The endpoint does not know the model ${model}: ${said}`, 'choose-model');
  if (status === 403 || /retention/i.test(said))
    return new ApiFailure(`The API refused ${model}: ${said}`, 'choose-model');
  if (status === 429) return new ApiFailure(`A limit on the account was reached: ${said}`, 'retry');
  if (type === 'overloaded_error') return new ApiFailure('The API is overloaded.', 'retry');
  if (status === undefined) return new ApiFailure(`The connection to the API failed: ${said}`, 'retry');
  return new ApiFailure(`The API answered ${status}: ${said}`, 'retry', flawIn(status, `${said} ${errorCode}`));
}

/** Most of these refusals have no error code. */
function flawIn(status: number, message: string): Flaw | undefined {
  if (status === 413 || TOO_LONG.test(message)) return { kind: 'too-long' };
  if (status !== 400) return undefined;
  if (/`signature` in `thinking`|blocks .* cannot be modified/.test(message)) return { kind: 'stale-thinking' };
  const index = /^tools\.(\d+)\./.exec(message)?.[1];
  if (index !== undefined) return { kind: 'tool', index: Number(index) };
  return /media_processing|\b(image|document|PDF)/i.test(message) ? { kind: 'media' } : undefined;
}
