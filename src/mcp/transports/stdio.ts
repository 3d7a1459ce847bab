import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { basename } from 'node:path';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { serializeMessage, type JSONRPCMessage, type Transport } from '@modelcontextprotocol/client';
import spawn from 'cross-spawn';
import { AS_TREE, ProcessTree } from '../../processes/process-tree';
import { tail } from '../../text/clip';
import type { ServerLog } from '../log';
import { Lines } from './lines';
import { LONGEST_MESSAGE, readMessages, TOO_LONG } from './messages';

export interface Launch {
  command: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  cwd: string;
}

const STDERR_KEPT = 2_000;
const LONGEST_STDERR_LINE = 1_000_000;
const GRACE_MS = 500;

/** The SDK's stdio transport drops the exit code and ends only the direct child. This one keeps the first and ends the tree. */
export class StdioTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why it ended without being asked to, with the last that it wrote to stderr. */
  failure: Error | undefined;
  #child?: ChildProcess;
  #tree?: ProcessTree;
  #exited?: Promise<void>;
  #closing?: Promise<void>;
  #lastWords = '';
  #warned = false;

  constructor(
    private readonly launch: Launch,
    private readonly log: ServerLog,
  ) {}

  /** This and `stderr` are how the SDK tells a process from a remote server. */
  get pid(): number | undefined {
    return this.#child?.pid;
  }

  get stderr(): Readable | null | undefined {
    return this.#child?.stderr;
  }

  async start(): Promise<void> {
    const { command, args, env, cwd } = this.launch;
    if (this.#closing) throw new Error('It was stopped.');
    if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
      throw new Error(`Its folder ${cwd} does not exist. Correct the entry's "cwd".`);
    const child = spawn(command, args, { ...AS_TREE, env, cwd });
    this.#child = child;
    // On Windows a missing command is reported only after the spawn.
    child.on('error', (error) => (this.failure ??= launchFailure(error, this.launch)));
    if (child.pid === undefined) {
      await once(child, 'error');
      throw this.failure!;
    }
    this.#tree = new ProcessTree(child.pid);
    child.stdin!.on('error', () => {});
    readLines(child.stdout!, LONGEST_MESSAGE, (line) => this.#receive(line));
    readLines(child.stderr!, LONGEST_STDERR_LINE, (line) => this.#note(line));
    child.once('exit', () => {
      this.#tree?.sweep();
      this.#tree = undefined;
      // A daemon that it started may hold the pipes open for good.
      setTimeout(() => child.stdio.forEach((pipe) => pipe?.destroy()), GRACE_MS).unref();
    });
    this.#exited = new Promise((resolve) => {
      child.once('close', (code, signal) => {
        const ending = signal ? `It was ended by ${signal}.` : `It exited with code ${code}.`;
        if (!this.#closing) this.failure ??= new Error(`${ending}${this.#lastWords}`);
        resolve();
        this.onclose?.();
      });
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#child!.stdin!.write(serializeMessage(message));
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#end());
  }

  async #end(): Promise<void> {
    if (!this.#exited) return;
    const steps = [
      () => this.#child!.stdin!.end(),
      () => this.#tree?.signal('SIGTERM'),
      () => this.#tree?.signal('SIGKILL'),
    ];
    for (const step of steps) {
      step();
      await Promise.race([this.#exited, sleep(GRACE_MS, undefined, { ref: false })]);
    }
  }

  #receive(line: string): void {
    if (line.length > LONGEST_MESSAGE) {
      this.failure ??= new Error(TOO_LONG);
      return this.#tree?.signal('SIGKILL');
    }
    // Trimming drops the byte order mark that .NET and PowerShell programs start with.
    const messages = readMessages(line.trimStart());
    if (messages) return messages.forEach((message) => this.onmessage?.(message));
    if (!this.#warned) this.log.add('The server writes text that is not MCP to stdout. It is logged and ignored.');
    this.#warned = true;
    this.#note(line);
  }

  #note(line: string): void {
    this.#lastWords = tail(`${this.#lastWords}\n${this.log.add(line)}`, STDERR_KEPT);
  }
}

function readLines(stream: Readable, longest: number, take: (line: string) => void): void {
  const lines = new Lines(longest);
  const takeAll = (all: string[]) => all.forEach((line) => line.trim() && take(line.trimEnd()));
  stream
    .setEncoding('utf8')
    .on('data', (text: string) => takeAll(lines.push(text)))
    .on('end', () => takeAll([lines.flush()]));
}

function launchFailure(error: NodeJS.ErrnoException, { command, env }: Launch): Error {
  if (error.code === 'EACCES') return new Error(`The command "${command}" is not executable. Check its permissions.`);
  if (error.code !== 'ENOENT') return error;
  const searched = basename(command) === command ? ` in PATH (${env.PATH})` : '';
  return new Error(
    `The command "${command}" was not found${searched}. Install it, or give its full path in "command".`,
  );
}
