import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { OAuthClientInformationMixed, OAuthDiscoveryState, OAuthTokens } from '@modelcontextprotocol/client';
import { digest, sha256 } from '../../storage/digest';
import { makePrivateFolder } from '../../storage/private-files';
import { Records } from '../../storage/records';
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

const VERSION = 1;
/** How long secret storage gets to show what another window wrote. */
const CATCH_UP = { tries: 100, everyMs: 50 };
/** Longer than the 10 s after which the lock of a window that died goes stale, and than a refresh may take. */
const LOCK_RETRIES = { retries: 200, minTimeout: 20, maxTimeout: 250 };

/** One server entry's sign-in, shared by all windows. A workspace's entry never gets that of a namesake. */
export class Account {
  readonly #key: string;
  /** A hash of what was last stored. Unlike a secret, a file is seen by every window at once. */
  readonly #latest: Records<string>;

  constructor(
    { name, scope, folder }: ServerEntry,
    readonly config: HttpConfig,
    private readonly host: Pick<RegistryHost, 'oauth' | 'storage' | 'redactor'>,
  ) {
    this.#key = `oauth-${digest([name, config.url, config.oauth?.clientId, scope === 'workspace' && folder])}`;
    this.#latest = new Records(join(host.storage, 'sign-ins'));
  }

  async read(): Promise<Credentials | undefined> {
    return this.#parse(await this.host.oauth.secrets.get(this.#key));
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
      const current = await this.#readLatest();
      const next = await change(current);
      if (!next || next !== current) await this.#write(next);
      return next;
    } finally {
      await release().catch(() => {});
    }
  }

  /** A window's copy of secret storage lags, and a refresh token that is spent twice can end the whole sign-in. */
  async #readLatest(): Promise<Credentials | undefined> {
    const latest = this.#latest.get(this.#key);
    for (let tries = 1; ; tries++) {
      const stored = (await this.host.oauth.secrets.get(this.#key)) ?? '';
      if (!latest || !stored || sha256(stored) === latest || tries === CATCH_UP.tries) return this.#parse(stored);
      await sleep(CATCH_UP.everyMs);
    }
  }

  async #write(credentials: Credentials | undefined): Promise<void> {
    const { secrets } = this.host.oauth;
    const stored = credentials ? JSON.stringify({ ...this.#masked(credentials), version: VERSION }) : '';
    await (stored ? secrets.store(this.#key, stored) : secrets.delete(this.#key));
    this.#latest.set(this.#key, sha256(stored));
  }

  /** What is damaged, or from a later release, counts as signed out. */
  #parse(stored = ''): Credentials | undefined {
    try {
      const { version, ...credentials } = JSON.parse(stored) as Credentials & { version: number };
      return version === VERSION ? this.#masked(credentials) : undefined;
    } catch {
      return undefined;
    }
  }

  #masked(credentials: Credentials): Credentials {
    const { tokens, client } = credentials;
    for (const secret of [tokens?.access_token, tokens?.refresh_token, client.client_secret])
      if (secret) this.host.redactor.remember(secret);
    return credentials;
  }
}
