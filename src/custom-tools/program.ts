import { once } from 'node:events';
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { AS_TREE, ProcessTree } from '../processes/process-tree';
import { describeError } from '../text/errors';
import { withRemark } from '../tools/builtin/shell/follow';
import { Output } from '../tools/builtin/shell/output';
import { textResult, ToolError, type RunContext, type ToolResult } from '../tools/tool';

export interface Launch {
  words: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  stdin: string;
}

const GRACE_MS = 200;
const REFRESH_MS = 200;
const SHOWN_CHARACTERS = 4_000;

/** Runs a program until it ends or the signal aborts. Nothing that it started outlives it. */
export async function runProgram(
  { words: [program = '', ...args], cwd, env, stdin }: Launch,
  { signal, progress }: Pick<RunContext, 'signal' | 'progress'>,
): Promise<ToolResult> {
  const { default: spawn } = await import('cross-spawn');
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new ToolError(`The tool's folder ${cwd} does not exist. The user must correct its "cwd".`, 'never');
  signal.throwIfAborted();
  const child = spawn(program, args, { cwd, env, ...AS_TREE });
  const exited = once(child, 'exit').catch((error: NodeJS.ErrnoException) => {
    throw notStarted(program, error);
  }) as Promise<[number | null, string]>;
  if (child.pid === undefined) await exited;

  const tree = new ProcessTree(child.pid!);
  const output = new Output();
  const pipes = [child.stdout!, child.stderr!];
  const drained = Promise.allSettled(pipes.map((pipe) => once(pipe, 'close')));
  for (const pipe of pipes) pipe.setEncoding('utf8').on('data', (text: string) => output.add(text));
  child.stdin!.on('error', () => {}).end(stdin);

  let shown = '';
  const refresh = setInterval(() => {
    const latest = output.latest(SHOWN_CHARACTERS);
    if (latest !== shown) progress((shown = latest));
  }, REFRESH_MS);
  let insist: NodeJS.Timeout | undefined;
  const stop = () => {
    tree.signal('SIGTERM');
    insist = setTimeout(() => tree.signal('SIGKILL'), GRACE_MS);
  };
  signal.addEventListener('abort', stop);
  const [code, ender] = await exited.finally(() => {
    signal.removeEventListener('abort', stop);
    clearInterval(refresh);
    clearTimeout(insist);
    tree.sweep();
  });
  // A daemon that it started may hold the pipes open for good.
  await Promise.race([drained, sleep(GRACE_MS * 5, undefined, { ref: false })]);
  for (const pipe of pipes) pipe.destroy();

  if (insist) return new ToolError(withRemark(output.text, describeError(signal.reason)), 'check-first').result;
  if (code === 0) return textResult(output.text);
  const ending = code === null ? `Ended by ${ender}` : `Exit code ${code}`;
  return { ...textResult(withRemark(output.text, ending)), isError: true };
}

function notStarted(program: string, error: NodeJS.ErrnoException): ToolError {
  const why = error.code === 'ENOENT' ? 'was not found' : `did not start (${describeError(error)})`;
  return new ToolError(`The program "${program}" ${why}. The user must install it, or correct "command".`, 'never');
}
