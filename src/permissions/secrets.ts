import { resolve } from 'node:path';
import picomatch from 'picomatch';

const LIKELY_SECRETS = [
  '.env*',
  '*.env',
  '*.{pem,key,p8,p12,pfx,ppk,jks,keystore,kdbx,tfstate}',
  'id_{rsa,dsa,ecdsa,ed25519}*',
  '{.,_}netrc',
  '.{npmrc,pypirc,pgpass,git-credentials,dev.vars}',
  'credentials.json',
  '.{ssh,gnupg,aws}{,/**}',
  '.kube/config',
  '.docker/config.json',
];

/** Made to be shared. */
const LOOKALIKES = ['*.{example,sample,template,dist,pub}'];

const anywhere = (globs: string[]) => globs.map((glob) => `**/${glob}`);
const compile = () =>
  picomatch(anywhere(LIKELY_SECRETS), {
    dot: true,
    nocase: true,
    windows: true,
    ignore: anywhere(LOOKALIKES),
  });
let matches: ReturnType<typeof compile> | undefined;

/** Judges by the name alone. */
export function isLikelySecret(path: string): boolean {
  return (matches ??= compile())(resolve(path).replace(/\s/g, ' '));
}
