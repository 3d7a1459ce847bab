import { count } from '../../../text/count';
import { BUILTIN, textResult, ToolError, type RunContext, type Tool, type ToolResult } from '../../tool';
import { follow, withRemark } from './follow';
import { describeEnding, type Job } from './job';
import type { Shell, Shells } from './shell';

export function bashTool(shells: Shells): Tool {
  return {
    name: 'bash',
    description: 'Runs a shell command. The folder and variables carry over until restart.',
    inputSchema: { type: 'object', properties: { command: { type: 'string' }, restart: { type: 'boolean' } } },
    provider: BUILTIN,
    alwaysLoad: true,
    apiOptions: { type: 'bash_20250124' },
    prepare(input, chat) {
      const { command, restart } = input as { command?: string; restart?: boolean };
      const shell = shells.of(chat);
      if (restart && command) throw new ToolError('Give either a command or restart, not both.');
      if (restart)
        return { effects: [], run: () => shell.restart().then(() => textResult('The shell was restarted.')) };
      if (!command?.trim()) throw new ToolError('Give a command, or set restart to true.');
      const { start, ...plan } = shell.plan(command);
      return { ...plan, run: (context) => finish(start(), shell, shells.options.timeoutSeconds(), context) };
    },
  };
}

async function finish(job: Job, shell: Shell, seconds: number, context: RunContext): Promise<ToolResult> {
  const failed = (remark: string) => ({ ...textResult(withRemark(job.takeOutput(), remark)), isError: true });
  const outcome = await follow(job, seconds, context);
  if (outcome !== 'ended') {
    await job.stop();
    return failed(
      outcome === 'stopped'
        ? 'The user stopped it. It may have taken effect in part.'
        : `Stopped after ${count(seconds, 'second')}. Use background_job for what takes longer.`,
    );
  }
  const ending = await job.ended;
  if (ending.state) shell.keep(ending.state);
  return ending.status === 0 ? textResult(job.takeOutput()) : failed(describeEnding(ending));
}
