import { once } from 'node:events';
import { homedir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { tail } from '../text/clip';
import { describeError } from '../text/errors';
import type { Redactor } from '../text/redactor';
import { ApiFailure } from './failure';

const TIMEOUT_MS = 60_000;
/** A login helper can leave a daemon behind that holds the pipes. */
const DRAIN_MS = 200;
const REUSE_MS = 5 * 60_000;

/** A gateway's short-lived token, from a command that prints one. */
export class TokenCommand {
  #last: { token: string; at: number } | undefined;

  constructor(
    private readonly command: readonly string[],
    private readonly env: NodeJS.ProcessEnv,
    private readonly redactor: Redactor,
  ) {}

  async token(): Promise<string> {
    if (!this.#last || Date.now() - this.#last.at > REUSE_MS) this.#last = { token: await this.#run(), at: Date.now() };
    return this.#last.token;
  }

  forget(): void {
    this.#last = undefined;
  }

  async #run(): Promise<string> {
    const [program = '', ...args] = this.command;
    const { ANTHROPIC_API_KEY: _, ...env } = this.env;
    const { default: spawn } = await import('cross-spawn');
    try {
      const child = spawn(program, args, {
        cwd: homedir(),
        env,
        stdio: ['ignore', 'pipe', 'pipe'],
        timeout: TIMEOUT_MS,
        windowsHide: true,
      });
      let [output, errors] = ['', ''];
      child.stdout!.setEncoding('utf8').on('data', (text: string) => (output += text));
      child.stderr!.setEncoding('utf8').on('data', (text: string) => (errors += text));
      await Promise.race([once(child, 'close'), once(child, 'exit').then(() => sleep(DRAIN_MS))]);
      if (child.exitCode !== 0)
        throw new Error(`It ended with ${child.signalCode ?? `code ${child.exitCode}`}. ${tail(errors, 500)}`);
      const token = output.trim();
      if (!/^[!-~]+$/.test(token)) throw new Error('It must print the token and nothing else.');
      this.redactor.remember(token);
      return token;
    } catch (error) {
      throw new ApiFailure(`patchbay.apiKeyCommand failed. ${describeError(error)}`.trim(), 'retry');
    }
  }
}
