import { join } from 'node:path';
import type { OAuthClientInformationMixed, OAuthDiscoveryState, OAuthTokens } from '@modelcontextprotocol/client';
import { digest } from '../../storage/digest';
import { makePrivateFolder } from '../../storage/private-files';
import { Records } from '../../storage/records';
import { SharedSecret } from '../../storage/shared-secret';
import type { HttpConfig, ServerEntry } from '../config';
import type { RegistryHost } from '../host';

/** What one sign-in left. */
export interface Credentials {
  /** New with each sign-in, since it may be to another account. */
  id: string;
  discovery: OAuthDiscoveryState;
  client: OAuthClientInformationMixed & { issuer?: string };
  redirectUrl: string;
  resource?: string;
  scope?: string;
  tokens?: OAuthTokens;
}

/** Longer than the 10 s after which the lock of a window that died goes stale, and than a refresh may take. */
const LOCK_RETRIES = { retries: 200, minTimeout: 20, maxTimeout: 250 };

/** One server entry's sign-in, shared by all windows. A workspace's entry never gets that of a namesake. */
export class Account {
  readonly #key: string;
  /** A stale copy would spend a refresh token twice, which can end the whole sign-in. */
  readonly #credentials: SharedSecret<Credentials>;

  constructor(
    { name, scope, folder }: ServerEntry,
    readonly config: HttpConfig,
    private readonly host: Pick<RegistryHost, 'oauth' | 'storage' | 'redactor'>,
  ) {
    this.#key = `oauth-${digest([name, config.url, config.oauth?.clientId, scope === 'workspace' && folder])}`;
    this.#credentials = new SharedSecret(this.#key, host.oauth.secrets, new Records(join(host.storage, 'sign-ins')));
  }

  async read(): Promise<Credentials | undefined> {
    return this.#masked(await this.#credentials.get());
  }

  /** Changes the credentials, one window at a time. `change` sees what the last one left. */
  async update(change: (current?: Credentials) => Promise<Credentials | undefined>): Promise<Credentials | undefined> {
    const { storage } = this.host;
    const { lock } = await import('proper-lockfile');
    makePrivateFolder(join(storage, 'locks'));
    // A lock is lost when the machine sleeps, and the default answer to that is an uncaught error.
    const options = { realpath: false, retries: LOCK_RETRIES, onCompromised() {} };
    const release = await lock(join(storage, 'locks', this.#key), options);
    try {
      const current = await this.read();
      const next = await change(current);
      if (!next || next !== current) await this.#credentials.set(this.#masked(next));
      return next;
    } finally {
      await release().catch(() => {});
    }
  }

  #masked(credentials: Credentials | undefined): Credentials | undefined {
    const { tokens, client } = credentials ?? {};
    for (const secret of [tokens?.access_token, tokens?.refresh_token, client?.client_secret])
      if (secret) this.host.redactor.remember(secret);
    return credentials;
  }
}
