import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { AS_TREE, ProcessTree } from '../../../processes/process-tree';
import { describeError } from '../../../text/errors';
import { ToolError } from '../../tool';
import { Output } from './output';
import type { ShellProgram } from './program';
import { readReport, type ShellState } from './state';

/** How long output may still arrive after the shell has gone. A background child can hold the pipe for ever. */
const DRAIN_MS = 100;
const GRACE_MS = 250;
const RECHECK_MS = 1_000;
const LONGEST_REPORT = 10_000_000;

export interface Ending {
  /** The exit code, or the signal that ended it. */
  status: number | string;
  state: ShellState | undefined;
}

/** One command, in a shell and a process group of its own. */
export class Job {
  /** Resolves when the shell has gone. What it put in the background may live on. */
  readonly ended: Promise<Ending>;
  /** Resolves when nothing that it started is left. */
  readonly gone: Promise<unknown>;
  ending: Ending | undefined;
  #output = new Output();
  #report = '';
  #tree: ProcessTree | undefined;
  readonly #child: ChildProcess;

  constructor(
    readonly command: string,
    private readonly program: ShellProgram,
    { cwd, changed }: ShellState,
    env: NodeJS.ProcessEnv,
  ) {
    const child = (this.#child = spawn(program.file, program.args, { ...AS_TREE, cwd, env: { ...env, PWD: cwd } }));
    if (child.pid) this.#tree = new ProcessTree(child.pid);
    child.stdin.on('error', () => {}).end(`${Object.values(changed).join('\n')}\0${command}\0`);
    child.stdout.setEncoding('utf8').on('data', (text: string) => this.#output.add(text));
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      if (this.#report.length < LONGEST_REPORT) this.#report += text;
    });
    const drained = Promise.allSettled([once(child.stdout, 'close'), once(child.stderr, 'close')]);
    this.ended = this.#watch(drained);
    this.gone = Promise.allSettled([this.ended]).then(() => this.#outlast(drained));
  }

  latest(length: number): string {
    return this.#output.latest(length);
  }

  /** What it has printed since this was last asked. */
  takeOutput(): string {
    const { text } = this.#output;
    this.#output = new Output();
    return text;
  }

  /** Ends the command and all that it started. */
  async stop(): Promise<void> {
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      // Windows knows a tree by its root, whose id another process may have by now.
      if (this.ending && process.platform === 'win32') return;
      this.#tree?.signal(signal);
      await Promise.race([this.gone, sleep(GRACE_MS)]);
    }
  }

  async #watch(drained: Promise<unknown>): Promise<Ending> {
    const [code, signal] = (await once(this.#child, 'exit').catch((error: unknown) => {
      throw new ToolError(`${this.program.name} did not start: ${describeError(error)}`, 'never');
    })) as [number | null, string];
    await Promise.race([drained, sleep(DRAIN_MS)]);
    return (this.ending = { status: code ?? signal, state: readReport(this.#report, this.program) });
  }

  /** Waits for what the shell left behind. A daemon that has left the group may hold the pipes for good. */
  async #outlast(drained: Promise<unknown>): Promise<void> {
    let recheck: NodeJS.Timeout | undefined;
    await new Promise<unknown>((resolve) => {
      void drained.then(resolve);
      recheck = setInterval(() => this.#tree?.isEmpty && resolve(undefined), RECHECK_MS).unref();
    });
    clearInterval(recheck);
    this.#tree?.sweep();
    this.#tree = undefined;
  }
}

export function describeEnding({ status }: Ending): string {
  return typeof status === 'number' ? `Exit code ${status}` : `Ended by ${status}`;
}
