import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'patchbay-')));
process.on('exit', () => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));

/** An empty folder that is removed when the tests end. */
export const scratchFolder = () => mkdtempSync(join(root, 'x'));

/** All the environment that the product gets in a test. Nothing comes from the developer's own. */
export const cleanEnvironment = (home = scratchFolder()) => ({
  HOME: home,
  PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
  LANG: 'C.UTF-8',
});

/** Waits for `probe` to return something truthy, and returns that. */
export async function until(probe, timeoutMs = 20_000) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(10)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Still not true after ${timeoutMs} ms: ${probe}`);
}
