import { EventEmitter, once } from 'node:events';
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseConfig } from '../../src/mcp/config.ts';
import { ServerRegistry } from '../../src/mcp/registry.ts';

const REDIRECT_URL = 'http://127.0.0.1:1/callback';
/** By storage folder, since the windows of one editor share their secrets. */
const vaults = new Map();

/** A user's browser. It notes every page, and agrees at once on an issuer's, unless `comeBack` is replaced. */
export class Browser extends EventEmitter {
  pages = [];
  comeBack = (query) => query;

  async open(url) {
    this.pages.push(url);
    if (!new URL(url).searchParams.has('code_challenge')) return;
    const response = await fetch(url, { redirect: 'manual' });
    const query = new URL(response.headers.get('location')).searchParams;
    void Promise.resolve(this.comeBack(query)).then((answer) => this.emit('callback', answer));
  }

  async listen({ port }) {
    const callback = once(this, 'callback');
    return {
      redirectUrl: port ? `http://127.0.0.1:${port}/callback` : REDIRECT_URL,
      received: async () => (await callback)[0],
    };
  }
}

/** The server registry of a test host, wired as the extension wires its own. It gives the host `browser` and `vault`. */
export function makeRegistry(host) {
  const { consent, env, storage, redactor, workspace } = host;
  const vault = vaults.get(storage) ?? new Map();
  vaults.set(storage, vault);
  const browser = new Browser();
  Object.assign(host, { browser, vault });
  return new ServerRegistry({
    consent,
    env,
    storage,
    redactor,
    isTrusted: () => host.trusted,
    resolve: async ({ value }) => parseConfig(value),
    describe: ({ value, folder }) => `${JSON.stringify(value, null, 2)}\nFolder: ${folder}`,
    roots: () => [{ uri: pathToFileURL(workspace).href, name: basename(workspace) }],
    openUrl: (url) => browser.open(url),
    oauth: {
      clientMetadataUrl: host.clientMetadataUrl,
      secrets: {
        get: async (key) => host.vault.get(key),
        store: async (key, value) => void host.vault.set(key, value),
      },
      listen: (request) => browser.listen(request),
    },
  });
}
