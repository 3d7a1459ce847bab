import { existsSync } from 'node:fs';
import { shellTools } from '../../src/tools/builtin/shell/index.ts';
import { findShell } from '../../src/tools/builtin/shell/program.ts';
import { Shells } from '../../src/tools/builtin/shell/shell.ts';

/** Gives a test host the shell tools, wired as the extension wires its own. */
export function addShell(host, { timeoutSeconds = 60 } = {}) {
  const shells = new Shells({
    program: findShell(process.platform, host.env, existsSync),
    env: host.env,
    folder: () => host.workspace,
    timeoutSeconds: () => timeoutSeconds,
  });
  host.catalogue.add(shellTools(shells));
  return host;
}
