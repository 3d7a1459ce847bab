import { execFile, spawn } from 'node:child_process';
import { win32 } from 'node:path';

const IS_WINDOWS = process.platform === 'win32';

/** Waits for its input to close, which happens however its parent ends, and then ends the process group. */
const WATCHDOG = 'read _; kill -s TERM -- "-$0" && sleep 1 && kill -s KILL -- "-$0"';

/** The `spawn` options of a process that is to be the root of a `ProcessTree`. */
export const AS_TREE = { detached: !IS_WINDOWS, windowsHide: true };

/** A process and all that it starts. Outside Windows they end even if Patchbay crashes. */
export class ProcessTree {
  readonly #watchdog;

  constructor(private readonly pid: number) {
    if (IS_WINDOWS) return;
    this.#watchdog = spawn('/bin/sh', ['-c', WATCHDOG, String(pid)], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
      env: { PATH: process.env.PATH },
      cwd: '/',
    }).on('error', () => {});
  }

  /** Whether all have ended, after which their group's id may become another's. Windows cannot tell. */
  get isEmpty(): boolean {
    try {
      return !IS_WINDOWS && !process.kill(-this.pid, 0);
    } catch {
      return true;
    }
  }

  signal(signal: 'SIGTERM' | 'SIGKILL'): void {
    try {
      if (!IS_WINDOWS) return void process.kill(-this.pid, signal);
      const taskkill = win32.join(process.env.SYSTEMROOT!, 'System32', 'taskkill.exe');
      execFile(taskkill, ['/pid', String(this.pid), '/t', '/f'], { windowsHide: true }, () => {});
    } catch {
      // It has gone already.
    }
  }

  /** Ends what is left once the first process has exited. Windows can no longer tell which those are. */
  sweep(): void {
    if (!this.#watchdog) return;
    this.signal('SIGKILL');
    this.#watchdog.kill('SIGKILL');
  }
}
