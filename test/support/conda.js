// Programs from conda-forge. All checkouts share one copy.
import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

export const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'patchbay');

/** The folder of a package's programs, which are installed if they are missing. */
export function fromCondaForge(name, version) {
  const prefix = join(CACHE, `${name}-${version}`);
  // Written last, so an interrupted installation does not count.
  const record = join(prefix, 'installed');
  if (!existsSync(record)) {
    console.log(`Installing ${name} ${version} in ${CACHE}.`);
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    const args = ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, `${name}=${version}`];
    try {
      execFileSync('micromamba', args, { stdio: 'inherit' });
    } catch (cause) {
      throw new Error(`${name} could not be installed. That needs micromamba on PATH.`, { cause });
    }
    writeFileSync(record, '');
  }
  return join(prefix, 'bin');
}
