import type { Consent } from '../permissions/consent';
import type { SecretStore } from '../storage/shared-secret';
import type { Redactor } from '../text/redactor';
import type { ServerConfig, ServerEntry } from './config';
import type { Overheard } from './traffic';

/** What the servers need from the window that they run in. */
export interface RegistryHost {
  readonly consent: Consent;
  readonly env: NodeJS.ProcessEnv;
  /** A folder that all windows share, for cached lists, locks and sealed sign-ins. */
  readonly storage: string;
  readonly redactor: Redactor;
  readonly oauth: OAuthHost;
  isTrusted(): boolean;
  /** Expands variables and secrets, or throws an error that names what is wrong. */
  resolve(entry: ServerEntry): Promise<ServerConfig>;
  /** What the user consents to. */
  describe(entry: ServerEntry): string;
  roots(): { uri: string; name: string }[];
  /** Opens an http(s) page in the user's browser. */
  openUrl(url: string): Promise<unknown>;
  /** Told of every message to and from a server. */
  overhear?(overheard: Overheard): void;
}

export interface OAuthHost {
  readonly secrets: SecretStore;
  /** Where this client's metadata document is published, if it is. */
  readonly clientMetadataUrl?: string;
  /** Gets ready for the browser's return, until `signal` aborts. `port` asks for a fixed loopback address. */
  listen(request: { server: string; state: string; port?: number }, signal: AbortSignal): Promise<Callback>;
}

export interface Callback {
  readonly redirectUrl: string;
  /** Called once the page is open. Gives the query that the browser came back with, and rejects on Cancel. */
  received(): Promise<URLSearchParams>;
}
