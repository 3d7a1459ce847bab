import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { sha256 } from './digest';
import type { Records } from './records';

export interface SecretStore {
  get(name: string): PromiseLike<string | undefined>;
  store(name: string, text: string): PromiseLike<void>;
}

interface Copy<T> {
  version: number;
  /** Seals the copy on disk. It outlasts the value, so that other windows can open the next one. */
  key: string;
  revision: number;
  value?: T;
}

const VERSION = 1;
const CIPHER = 'aes-256-gcm';

/**
 * A changing secret that every window sees at once. Secret storage alone will not do: a window's view of it lags,
 * and in a browser it stays as it was when the tab loaded. So each change also goes to a file, sealed with a key
 * that only secret storage holds.
 */
export class SharedSecret<T> {
  constructor(
    private readonly name: string,
    private readonly secrets: SecretStore,
    private readonly files: Records<string>,
  ) {}

  async get(): Promise<T | undefined> {
    return (await this.#latest())?.value;
  }

  /** Undefined erases it. Windows must take turns at this. */
  async set(value: T | undefined): Promise<void> {
    const last = await this.#latest();
    if (!last && value === undefined) return;
    const { key = randomBytes(32).toString('hex'), revision = 0 } = last ?? {};
    const text = JSON.stringify({ version: VERSION, key, revision: revision + 1, value } satisfies Copy<T>);
    await this.secrets.store(this.name, text);
    this.files.set(sha256(key), seal(text, key));
  }

  /** Secret storage can also be ahead, since remote windows on several machines share it and not the files. */
  async #latest(): Promise<Copy<T> | undefined> {
    const text = await this.secrets.get(this.name);
    const own = readCopy<T>(() => text!);
    const shared = own && readCopy<T>(() => unseal(this.files.get(sha256(own.key))!, own.key));
    return shared && shared.revision > own.revision ? shared : own;
  }
}

/** What is missing, damaged or from a later release counts as absent. */
function readCopy<T>(read: () => string): Copy<T> | undefined {
  try {
    const copy = JSON.parse(read()) as Copy<T>;
    return copy.version === VERSION ? copy : undefined;
  } catch {
    return undefined;
  }
}

function seal(text: string, key: string): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv(CIPHER, Buffer.from(key, 'hex'), nonce);
  const body = Buffer.concat([cipher.update(text), cipher.final()]);
  return [nonce, cipher.getAuthTag(), body].map((part) => part.toString('base64')).join('.');
}

function unseal(sealed: string, key: string): string {
  const [nonce, tag, body] = sealed.split('.').map((part) => Buffer.from(part, 'base64'));
  const decipher = createDecipheriv(CIPHER, Buffer.from(key, 'hex'), nonce!, { authTagLength: 16 }).setAuthTag(tag!);
  return Buffer.concat([decipher.update(body!), decipher.final()]).toString();
}
