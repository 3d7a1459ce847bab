import { randomUUID } from 'node:crypto';
import {
  auth,
  computeScopeUnion,
  validateAuthorizationResponseIssuer,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
} from '@modelcontextprotocol/client';
import { untilAborted } from '../../waiting/until-aborted';
import type { Challenge } from '../errors';
import type { OAuthHost } from '../host';
import type { Account, Credentials } from './account';
import { issuerFetch } from './tokens';

export interface SignIn {
  server: string;
  account: Account;
  challenge: Challenge;
  host: OAuthHost;
  /** Takes the user to the issuer's page, or throws. */
  visit(url: string): Promise<void>;
  signal: AbortSignal;
}

const BROWSER_MINUTES = 5;

/** The authorization code flow. Nothing is stored until it has succeeded, so a failed one leaves the last sign-in as it was. */
export async function signIn(request: SignIn): Promise<void> {
  const done = new AbortController();
  try {
    const credentials = await authorize(request, done);
    await request.account.update(async () => credentials);
  } finally {
    done.abort();
  }
}

async function authorize(request: SignIn, done: AbortController): Promise<Credentials> {
  const { server, account, challenge, host } = request;
  const { url: serverUrl, oauth = {} } = account.config;
  const signal = AbortSignal.any([request.signal, done.signal]);
  const state = randomUUID();
  const callback = await host.listen({ server, state, port: oauth.callbackPort }, signal);
  const { redirectUrl } = callback;
  const previous = await account.read();
  const draft: Draft = { redirectUrl, client: knownClient(account, previous, redirectUrl) };
  const provider = { ...providerFor(draft, oauth.clientId !== undefined), clientMetadataUrl: host.clientMetadataUrl };
  const chosen = oauth.scopes?.join(' ');
  const scope = challenge.stepUp
    ? computeScopeUnion(chosen, previous?.scope, challenge.scope)
    : chosen || challenge.scope;
  const options = { serverUrl, scope, resourceMetadataUrl: challenge.resourceMetadataUrl, fetchFn: issuerFetch };

  await untilAborted(auth({ ...provider, state: () => state }, options).catch(adviseOnRegistration), signal);
  await request.visit(draft.page!.href);
  const late = new Error(`The browser did not come back within ${BROWSER_MINUTES} minutes.`);
  const timer = setTimeout(() => done.abort(late), BROWSER_MINUTES * 60_000);
  const answer = await untilAborted(callback.received(), signal).finally(() => clearTimeout(timer));
  const authorizationCode = codeIn(answer, state, draft.discovery!);
  await auth(provider, { ...options, authorizationCode, iss: answer.get('iss') ?? undefined });

  const { page, verifier, ...kept } = draft;
  const asked = page!.searchParams;
  return {
    ...(kept as Credentials),
    id: randomUUID(),
    resource: asked.get('resource') ?? undefined,
    scope: computeScopeUnion(asked.get('scope') ?? '', draft.tokens?.scope),
  };
}

type Draft = Partial<Credentials> & { redirectUrl: string; page?: URL; verifier?: string };

function knownClient({ config }: Account, previous: Credentials | undefined, redirectUrl: string): Draft['client'] {
  const { clientId, clientSecret } = config.oauth ?? {};
  // The issuer's name keeps a client's secret from going to another one.
  if (clientId !== undefined)
    return { client_id: clientId, client_secret: clientSecret, issuer: previous?.client.issuer };
  // A registration whose tokens were refused may have gone with them.
  return previous?.tokens && previous.redirectUrl === redirectUrl ? previous.client : undefined;
}

function providerFor(draft: Draft, isPreset: boolean): OAuthClientProvider {
  return {
    redirectUrl: draft.redirectUrl,
    clientMetadata: {
      client_name: 'Patchbay',
      redirect_uris: [draft.redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    clientInformation: () => draft.client,
    saveClientInformation: isPreset ? undefined : (client) => void (draft.client = client),
    tokens: () => undefined,
    saveTokens: (tokens) => void Object.assign(draft, { tokens, client: { ...draft.client, issuer: tokens.issuer } }),
    discoveryState: () => draft.discovery,
    saveDiscoveryState: (discovery) => void (draft.discovery = discovery),
    codeVerifier: () => draft.verifier!,
    saveCodeVerifier: (verifier) => void (draft.verifier = verifier),
    redirectToAuthorization: (page) => void (draft.page = page),
  };
}

function codeIn(answer: URLSearchParams, state: string, discovery: OAuthDiscoveryState): string {
  if (answer.get('state') !== state) throw new Error('The browser came back from another sign-in. Try again.');
  const metadata = discovery.authorizationServerMetadata;
  validateAuthorizationResponseIssuer({
    iss: answer.get('iss') ?? undefined,
    expectedIssuer: metadata?.issuer,
    issParameterSupported: metadata?.authorization_response_iss_parameter_supported === true,
  });
  const code = answer.get('code');
  if (code) return code;
  throw new Error(
    `The sign-in was refused: ${answer.get('error_description') ?? answer.get('error') ?? 'no code came'}.`,
  );
}

function adviseOnRegistration(error: unknown): never {
  if (!(error instanceof Error && /registration/i.test(error.message))) throw error;
  throw new Error('Patchbay could not register itself. Put a client id in the entry\'s "oauth.clientId".', {
    cause: error,
  });
}
