import { EventEmitter, once } from 'node:events';
import * as vscode from 'vscode';
import type { Callback, OAuthHost } from '../../mcp/host';
import { inform, withoutLinks } from '../notices';
import { listenOnLoopback } from './loopback';

type Request = Parameters<OAuthHost['listen']>[0];

/** Given a Uri, VS Code would encode its query anew and break the redirect address within it. It takes text too. */
export async function openPage(url: string): Promise<void> {
  const isOpen = await vscode.env.openExternal(url as unknown as vscode.Uri);
  if (!isOpen) inform('The page was not opened.');
}

/** The sign-ins that wait for a browser to come back: to the editor's URI handler, to a port, or by a pasted address. */
export class SignIns implements vscode.UriHandler {
  readonly #waiting = new Map<string, (query: URLSearchParams) => void>();

  async listen({ server, state, port }: Request, signal: AbortSignal): Promise<Callback> {
    const returns = new EventEmitter<{ return: [URLSearchParams] }>();
    const returned = once(returns, 'return', { signal }).then(([query]) => query as URLSearchParams);
    returned.catch(() => {}).finally(() => this.#waiting.delete(state));
    this.#waiting.set(state, (query) => returns.emit('return', query));
    return { redirectUrl: await this.#redirectUrl(port, signal), received: () => waitFor(server, returned) };
  }

  handleUri({ query }: vscode.Uri): void {
    // A Uri's query may have been decoded already, so a plus in it is a plus.
    this.#accept(new URLSearchParams(query.replaceAll('+', '%2B')));
  }

  async askForAddress(): Promise<void> {
    if (this.#waiting.size === 0) return inform('No sign-in is waiting.');
    const queryOf = (text: string) => URL.parse(text.trim())?.searchParams ?? new URLSearchParams();
    const address = await vscode.window.showInputBox({
      title: 'Finish signing in',
      prompt: 'Paste the address that your browser ended up at, even if its page did not load.',
      ignoreFocusOut: true,
      validateInput: (text) =>
        this.#waiting.has(queryOf(text).get('state') ?? '') ? undefined : 'That is not the end of this sign-in.',
    });
    if (address) this.#accept(queryOf(address));
  }

  #accept(query: URLSearchParams): boolean {
    const deliver = this.#waiting.get(query.get('state') ?? '');
    deliver?.(query);
    return deliver !== undefined;
  }

  /** Every issuer takes a loopback address, but a browser reaches that only on the machine that Patchbay runs on. */
  async #redirectUrl(port: number | undefined, signal: AbortSignal): Promise<string> {
    const { remoteName, uiKind, uriScheme } = vscode.env;
    if (port === undefined && (remoteName || uiKind === vscode.UIKind.Web)) {
      const handler = vscode.Uri.parse(`${uriScheme}://patchbay.patchbay/signed-in`);
      return (await vscode.env.asExternalUri(handler)).toString(true);
    }
    const listening = await listenOnLoopback(port, (query) => this.#accept(query), signal);
    const url = `http://${port ? 'localhost' : '127.0.0.1'}:${listening}/callback`;
    // In a remote window this forwards the port. The address that the issuer knows stays the same.
    if (remoteName) await vscode.env.asExternalUri(vscode.Uri.parse(url));
    return url;
  }
}

async function waitFor(server: string, returned: Promise<URLSearchParams>): Promise<URLSearchParams> {
  const title = `Sign in to ${withoutLinks(server)} in your browser. If it cannot come back, [paste its address](command:patchbay.pasteSignInAddress).`;
  return vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    (_progress, cancellation) =>
      new Promise<URLSearchParams>((resolve, reject) => {
        cancellation.onCancellationRequested(() => reject(new SignInCancelled('You cancelled the sign-in.')));
        returned.then(resolve, reject);
      }),
  );
}

export class SignInCancelled extends Error {}
