import type { Caller } from './caller';
import type { RegistryHost } from './host';

/** Opens a page that a server named. With a `caller`, only after the user has seen its address and accepted. */
export async function openPage(
  host: Pick<RegistryHost, 'openUrl'>,
  link: { server: string; message: string; url: string },
  caller?: Caller,
): Promise<boolean> {
  const { href: url, protocol } = new URL(link.url);
  if (!/^https?:$/.test(protocol)) throw new Error(`Only http and https pages are opened, not ${protocol} ones.`);
  if (caller && !(await caller.chat?.ask({ kind: 'link', ...link, url }, caller.signal))?.accepted) return false;
  await host.openUrl(url);
  return true;
}
