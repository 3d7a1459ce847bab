import { execFile } from 'node:child_process';
import { programEnvironment } from '../../../processes/environment';
import { ToolError } from '../../tool';

const PATIENCE_MS = 60_000;
const LARGEST_OUTPUT = 256 * 2 ** 20;

/** Without `--no-require-git`, ripgrep heeds .gitignore only inside a repository. */
export const WHICH_FILES = ['--hidden', '--no-require-git', '--glob=!.git', '--null'];

export function runRipgrep(program: string, args: string[], cwd: string, signal?: AbortSignal): Promise<string> {
  const options = { cwd, signal, env: programEnvironment(process.env) };
  return new Promise((succeed, fail) => {
    const limits = { timeout: PATIENCE_MS, maxBuffer: LARGEST_OUTPUT };
    execFile(program, ['--no-config', '--no-messages', ...args], { ...options, ...limits }, (error, stdout, stderr) => {
      // It exits with 1 if nothing matches, and silently with 2 if some file could not be read.
      if (!error || (typeof error.code === 'number' && !stderr)) succeed(stdout);
      else if (error.killed) fail(new ToolError('The search took too long or found too much. Give a narrower path.'));
      else fail(new ToolError(`The search failed: ${stderr.trim() || error.message}`));
    });
  });
}
