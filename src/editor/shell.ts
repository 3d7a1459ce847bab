import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { shellTools } from '../tools/builtin/shell';
import { findShell } from '../tools/builtin/shell/program';
import { Shells } from '../tools/builtin/shell/shell';
import type { Core, Feature } from './feature';
import { userSetting } from './settings';
import { openFolders } from './workspace';

const SYSTEMS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'macOS', linux: 'Linux', win32: 'Windows' };

export function shell({ catalogue }: Core): Feature {
  const { platform, env } = process;
  const program = findShell(platform, env, existsSync);
  const shells = new Shells({
    program,
    env,
    folder: () => openFolders()[0] ?? homedir(),
    timeoutSeconds: () => Math.max(1, userSetting<number>('shellTimeout')),
  });
  catalogue.add(shellTools(shells));
  return {
    surroundings: () => ({
      shell: `The bash tool runs ${program.name} on ${SYSTEMS[platform] ?? platform}, with no terminal.`,
    }),
    shutDown: () => shells.dispose(),
  };
}
