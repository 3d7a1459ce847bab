import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Records } from '../../../storage/records';
import { ToolError, type ChatScope, type PreparedCall } from '../../tool';
import { shellEnvironment } from './environment';
import { Job } from './job';
import type { ShellProgram } from './program';
import { influences, type ShellState } from './state';

export interface ShellOptions {
  readonly program: ShellProgram;
  readonly env: NodeJS.ProcessEnv;
  /** Where a new shell starts. */
  folder(): string;
  timeoutSeconds(): number;
}

/** A command that can be judged now and started later. */
type Plan = Pick<PreparedCall, 'effects' | 'preview'> & { start: () => Job };

/**
 * A chat's shell. Each command gets a process of its own and is handed the state that the last one left. So Stop or a
 * timeout loses nothing but that command, and the policy knows all that a command inherits.
 */
export class Shell {
  /** Numbered from 1. */
  readonly background: Job[] = [];
  readonly #alive = new Set<Job>();
  #state: ShellState | undefined;

  /** The state may hold secrets, so only the fact that there is one outlasts the window. */
  readonly #marks: Records<true, 'has-state'>;

  constructor(
    private readonly options: ShellOptions,
    private readonly chat: ChatScope,
  ) {
    this.#marks = new Records(join(chat.folder, 'shell'));
  }

  plan(command: string): Plan {
    const { program, env } = this.options;
    if (command.includes('\0')) throw new ToolError('A command cannot hold a NUL character.');
    const state = this.#current();
    return {
      effects: [{ kind: 'run', command, cwd: state.cwd, shell: program.syntax, carried: influences(state) }],
      preview: { kind: 'command', text: command, cwd: state.cwd },
      start: () => {
        if (!isDeepStrictEqual(state, this.#current()))
          throw new ToolError('This command never ran: the shell changed while it was waiting.', 'later');
        const job = new Job(command, program, state, shellEnvironment(env));
        this.#alive.add(job);
        this.chat.keepOpenUntil(job.gone.then(() => this.#alive.delete(job)));
        return job;
      },
    };
  }

  keep(state: ShellState): void {
    this.#state = state;
    const isFresh =
      state.cwd === this.options.folder() && Object.keys(state.changed).every((name) => name === 'OLDPWD');
    if (isFresh) this.#marks.delete('has-state');
    else this.#marks.set('has-state', true);
  }

  restart(): Promise<void> {
    this.#marks.delete('has-state');
    return this.end();
  }

  /** Forgets the state, and ends all that is still running. */
  async end(): Promise<void> {
    this.#state = undefined;
    await Promise.all([...this.#alive].map((job) => job.stop()));
  }

  #current(): ShellState {
    if (!this.#state && this.#marks.get('has-state')) {
      this.#marks.delete('has-state');
      throw new ToolError(
        `This command never ran: the chat was reopened, so the shell is back in ${this.options.folder()} and its variables are gone.`,
        'later',
      );
    }
    const state = this.#state ?? { cwd: this.options.folder(), changed: {} };
    if (existsSync(state.cwd)) return state;
    this.#state = { ...state, cwd: this.options.folder() };
    throw new ToolError(
      `This command never ran: the folder ${state.cwd} is gone. The shell is now in ${this.#state.cwd}.`,
      'later',
    );
  }
}

/** One shell a chat, which ends with it. */
export class Shells {
  readonly #byChat = new Map<ChatScope['closed'], Shell>();

  constructor(readonly options: ShellOptions) {}

  of(chat: ChatScope): Shell {
    const { closed } = chat;
    const known = this.#byChat.get(closed);
    if (known) return known;
    const shell = new Shell(this.options, chat);
    this.#byChat.set(closed, shell);
    closed.addEventListener('abort', () => void shell.end().then(() => this.#byChat.delete(closed)));
    return shell;
  }

  async dispose(): Promise<void> {
    await Promise.all([...this.#byChat.values()].map((shell) => shell.end()));
  }
}
