import { Policy } from '../../src/permissions/policy.ts';

/** The policy of a test host, wired as the extension wires its own. Tests may set `folders` and `governingFiles`. */
export function makePolicy(host) {
  const workspace = {
    home: host.env.HOME,
    folders: () => host.folders ?? [host.workspace],
    isTrusted: () => host.trusted,
    rules: () => host.rules,
    governingFiles: () => host.governingFiles ?? [],
    tools: () => host.catalogue.all,
  };
  return new Policy(workspace, host.storage);
}
