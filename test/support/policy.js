import { Policy } from '../../src/permissions/policy.ts';

/** The policy of a test host, wired as the extension wires its own. */
export function makePolicy(host) {
  return new Policy(() => host.rules, host.storage);
}
