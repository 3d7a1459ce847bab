import { ServerRegistry } from '../../src/mcp/registry.ts';

/** The server registry of a test host, wired as the extension wires its own. */
export function makeRegistry(host) {
  return new ServerRegistry({ consent: host.consent, env: host.env, isTrusted: () => host.trusted });
}
