import { sha256 } from '../storage/digest';
import type { Tool } from './tool';

const LONGEST = 64;
const HASH_LENGTH = 6;

/**
 * The name that the model calls a tool by. It depends on that tool alone, so it is the same after any restart,
 * whatever other servers there are.
 */
export function catalogueName({ server, name }: Pick<Tool, 'server' | 'name'>): string {
  const joined = server === undefined ? name : `${server}__${name}`;
  const splitsOneWay = server === undefined || !/__|_$/.test(server);
  return splitsOneWay && /^[\w-]{1,64}$/.test(joined) ? joined : hashedName(joined, JSON.stringify([server, name]));
}

export function propertyName(key: string): string {
  return /^[\w.-]{1,64}$/.test(key) ? key : hashedName(key, key);
}

/** Text from outside, reduced to characters that cannot form a sentence. */
export function cleanName(name: string): string {
  return name.replace(/[^\w-]+/g, '_').slice(0, LONGEST);
}

function hashedName(readable: string, identity: string): string {
  const start = cleanName(readable).slice(0, LONGEST - HASH_LENGTH - 1);
  return `${start.replace(/_$/, '')}_${sha256(identity).slice(0, HASH_LENGTH)}`;
}
