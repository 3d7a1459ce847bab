import {
  extractWWWAuthenticateParams,
  OAuthError,
  refreshAuthorization,
  type FetchLike,
} from '@modelcontextprotocol/client';
import { looksSecret } from '../../config/secrets';
import { SignInRequired } from '../errors';
import type { Account, Credentials } from './account';

const ISSUER_TIMEOUT_MS = 30_000;
const REFUSALS = new Set([
  'invalid_grant',
  'invalid_client',
  'unauthorized_client',
  'invalid_scope',
  'invalid_request',
]);

/** For the authorization server, which gets none of the entry's headers. */
export const issuerFetch: FetchLike = (url, init) =>
  fetch(url, { ...init, signal: AbortSignal.timeout(ISSUER_TIMEOUT_MS) });

/** Sends the account's token and refreshes it when it is refused. It never opens a browser. */
export function authorizedFetch(account: Account): FetchLike {
  return async (url, init) => {
    const send = (token?: string) => {
      const headers = new Headers(init?.headers);
      if (token) headers.set('authorization', `Bearer ${token}`);
      return fetch(url, { ...init, headers });
    };
    const token = (await account.read())?.tokens?.access_token;
    let response = await send(token);
    if (response.status === 401 && token) {
      await response.body?.cancel();
      const renewed = await replaceToken(account, token);
      if (renewed) response = await send(renewed);
    }
    const { scope, resourceMetadataUrl, error } = extractWWWAuthenticateParams(response);
    const stepUp = response.status === 403 && error === 'insufficient_scope';
    if (response.status !== 401 && !stepUp) return response;
    // With no challenge, it is the entry's own key that was refused.
    const hasKey = Object.entries(account.config.headers ?? {}).some((header) => looksSecret(...header));
    if (hasKey && !token && !response.headers.has('www-authenticate')) return response;
    await response.body?.cancel();
    throw new SignInRequired({ scope, resourceMetadataUrl, stepUp });
  };
}

/** A refresh token may be good for one use, so whoever comes second takes what the first one got. */
async function replaceToken(account: Account, refused: string): Promise<string | undefined> {
  const credentials = await account.update(async (current) => {
    if (current?.tokens?.access_token !== refused) return current;
    return { ...current, tokens: await refresh(current) };
  });
  return credentials?.tokens?.access_token;
}

/** Gives nothing if the issuer refuses, and throws if it could not be asked. */
async function refresh({ tokens, client, discovery, resource }: Credentials): Promise<Credentials['tokens']> {
  if (!tokens?.refresh_token) return undefined;
  try {
    return await refreshAuthorization(discovery.authorizationServerUrl, {
      metadata: discovery.authorizationServerMetadata,
      clientInformation: client,
      refreshToken: tokens.refresh_token,
      resource,
      fetchFn: issuerFetch,
    });
  } catch (error) {
    if (error instanceof OAuthError && REFUSALS.has(error.code)) return undefined;
    throw new Error('Its sign-in could not be renewed just now.', { cause: error });
  }
}
