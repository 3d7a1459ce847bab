import { clip } from '../text/clip';
import { isJsonObject } from '../tools/tool';

const USES = {
  connectDomains: 'send and receive data',
  resourceDomains: 'load scripts, styles and media',
  frameDomains: 'embed pages, which can reach any address',
  baseUriDomains: 'resolve relative addresses',
};

type Use = keyof typeof USES;

/** The addresses that an app may reach, by what it may do there. */
export type Network = Partial<Record<Use, string[]>>;

const MOST_ADDRESSES = 32;
const LONGEST_ADDRESS = 300;
/** One host, or the subdomains of one. Nothing in it can end a source or a directive of the policy. */
const ADDRESS = /^(https?|wss?):\/\/(\*\.[a-z\d-]+\.)?[a-z\d-]+(\.[a-z\d-]+)*(:(\d+|\*))?(\/[\w./@~%-]*)?$/i;
/** Every app has these, and they reach nothing. */
const LOCAL = ['data:', 'blob:'];

/** Reads a page's `_meta.ui.csp`. */
export function declaredNetwork(csp: unknown): Network {
  const declared = isJsonObject(csp) ? csp : {};
  const lists = (Object.keys(USES) as Use[]).map((use) => {
    const given = [declared[use] ?? []].flat().filter((source) => !LOCAL.includes(source as string));
    return [use, [...new Set(given.map(readAddress))]] as const;
  });
  const network = Object.fromEntries(lists.filter(([, addresses]) => addresses.length > 0));
  if (addressesIn(network).length > MOST_ADDRESSES) throw new Error(`It declares over ${MOST_ADDRESSES} addresses.`);
  return network;
}

function readAddress(source: unknown): string {
  const address = typeof source === 'string' ? source.replace(/^(?!\w+:\/\/)/, 'https://') : '';
  if (address.length <= LONGEST_ADDRESS && ADDRESS.test(address)) return address;
  throw new Error(
    `It declares ${clip(JSON.stringify(source), LONGEST_ADDRESS)}, which is not an address such as https://example.com or https://*.example.com.`,
  );
}

export function addressesIn(network: Network): string[] {
  return [...new Set(Object.values(network).flat())];
}

export function describeNetwork(network: Network): string {
  return Object.entries(network)
    .flatMap(([use, addresses]) => addresses.map((address) => `${address}: ${USES[use as Use]}`))
    .join('\n');
}

/** The policy of an app's tab, which the app's frame inherits. `frame-src` also rules where that frame can navigate. */
export function contentPolicy(network: Network): string {
  const { connectDomains = [], resourceDomains = [], frameDomains = [], baseUriDomains = [] } = network;
  const assets = [...LOCAL, ...resourceDomains];
  const directives = {
    'default-src': [],
    'script-src': ["'unsafe-inline'", "'unsafe-eval'", ...assets],
    'style-src': ["'unsafe-inline'", ...assets],
    'img-src': assets,
    'font-src': assets,
    'media-src': assets,
    // A worker from one of these inherits the policy.
    'worker-src': LOCAL,
    'connect-src': [...LOCAL, ...connectDomains],
    'frame-src': frameDomains,
    'base-uri': baseUriDomains,
    'form-action': [],
  };
  return Object.entries(directives)
    .map(([name, sources]) => `${name} ${sources.join(' ') || "'none'"}`)
    .join('; ');
}
