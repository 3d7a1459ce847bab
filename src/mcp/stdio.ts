import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  deserializeMessage,
  serializeMessage,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import spawn from 'cross-spawn';
import { tail } from '../text/clip';

export interface Launch {
  command: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  cwd: string;
}

const STDERR_KEPT = 2_000;
const GRACE_MS = 500;

/** The SDK's stdio transport drops the exit code and ends only the direct child. This one keeps the first and ends the group. */
export class StdioTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** How the process ended and the last that it wrote to stderr, once it has ended. */
  obituary: string | undefined;
  #child: ChildProcess | undefined;
  #closed: Promise<unknown> = Promise.resolve();
  #stderr = '';

  constructor(private readonly launch: Launch) {}

  async start(): Promise<void> {
    const { command, args, env, cwd } = this.launch;
    if (!existsSync(cwd)) throw new Error(`Its folder ${cwd} does not exist.`);
    const child = spawn(command, args, { env, cwd, detached: process.platform !== 'win32', windowsHide: true });
    this.#child = child;
    child.stdin!.on('error', () => {});
    child
      .stderr!.setEncoding('utf8')
      .on('data', (text: string) => (this.#stderr = tail(this.#stderr + text, STDERR_KEPT)));
    createInterface({ input: child.stdout! }).on('line', (line) => this.#receive(line));
    await once(child, 'spawn').catch((error: NodeJS.ErrnoException) => {
      throw error.code === 'ENOENT' ? new Error(`The command "${command}" was not found.`) : error;
    });
    // What a launcher started would otherwise keep the pipes open.
    child.once('exit', () => this.#signal('SIGKILL'));
    this.#closed = once(child, 'close').then(([code, signal]) => {
      const ending = signal ? `It was ended by ${signal}.` : `It exited with code ${code}.`;
      this.obituary = `${ending}\n${this.#stderr.trim()}`.trim();
      this.onclose?.();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#child!.stdin!.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    const steps = [() => this.#child?.stdin?.end(), () => this.#signal('SIGTERM'), () => this.#signal('SIGKILL')];
    for (const step of steps) {
      if (this.obituary) return;
      step();
      await Promise.race([this.#closed, sleep(GRACE_MS, undefined, { ref: false })]);
    }
  }

  #receive(line: string): void {
    try {
      this.onmessage?.(deserializeMessage(line));
    } catch {
      // Greetings and log lines on stdout are common, and no reason to disconnect.
    }
  }

  #signal(signal: NodeJS.Signals): void {
    const pid = this.#child?.pid;
    try {
      if (pid) process.kill(process.platform === 'win32' ? pid : -pid, signal);
    } catch {
      // It has gone already.
    }
  }
}
