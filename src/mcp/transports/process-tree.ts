import { execFile, spawn } from 'node:child_process';

/** Waits for its input to close, which happens however its parent ends, and then ends the process group. */
const WATCHDOG = 'read _; kill -s TERM -- "-$0" && sleep 1 && kill -s KILL -- "-$0"';

/** A process and all that it starts. Outside Windows it has to lead a process group. */
export class ProcessTree {
  readonly #watchdog;

  constructor(private readonly pid: number) {
    if (process.platform === 'win32') return;
    this.#watchdog = spawn('/bin/sh', ['-c', WATCHDOG, String(pid)], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
      env: { PATH: process.env.PATH },
      cwd: '/',
    }).on('error', () => {});
  }

  signal(signal: 'SIGTERM' | 'SIGKILL'): void {
    try {
      if (process.platform !== 'win32') process.kill(-this.pid, signal);
      else execFile('taskkill', ['/pid', String(this.pid), '/t', '/f'], { windowsHide: true }, () => {});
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
