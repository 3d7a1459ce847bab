import { once } from 'node:events';
import { homedir } from 'node:os';
import { text } from 'node:stream/consumers';
import { tail } from '../text/clip';
import { describeError } from '../text/errors';
import type { Redactor } from '../text/redactor';
import { ApiFailure } from './failure';

const TIMEOUT_MS = 60_000;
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
      const [output, errors] = await Promise.all([text(child.stdout!), text(child.stderr!), once(child, 'close')]);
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
