import { clip } from '../../../text/clip';
import { BUILTIN, textResult, ToolError, type RunContext, type Tool, type ToolResult } from '../../tool';
import { follow, withRemark } from './follow';
import { describeEnding, type Job } from './job';
import type { Shell, Shells } from './shell';

const MOST_RUNNING = 16;

type Input = { action: 'start' | 'output' | 'stop' | 'list'; command?: string; job?: number; wait?: number };

export function backgroundJobTool(shells: Shells): Tool {
  return {
    name: 'background_job',
    description:
      'Runs a long shell command in the background, such as a dev server, a watcher or a slow build: start it, read its new output, stop it, or list the jobs. It starts in the folder and with the variables of bash, and ends with the chat.',
    inputSchema: {
      type: 'object',
      properties: {
        action: { enum: ['start', 'output', 'stop', 'list'] },
        command: { type: 'string', description: 'For start.' },
        job: { type: 'integer', description: 'For output and stop: the number that start gave.' },
        wait: { type: 'number', minimum: 0, maximum: 600, description: 'Seconds to wait for it to end. Default: 1.' },
      },
      required: ['action'],
      additionalProperties: false,
    },
    provider: BUILTIN,
    prepare(input, chat) {
      const { action, command, job: number = 0, wait = 1 } = input as Input;
      const shell = shells.of(chat);
      if (action === 'list') return { effects: [], run: async () => textResult(listing(shell)) };
      if (action !== 'start') {
        const run = async (context: RunContext) => {
          if (action === 'stop') await numbered(shell, number).stop();
          return report(shell, number, wait, context);
        };
        return { effects: [], run };
      }
      if (!command?.trim()) throw new ToolError('Give the command to start.');
      if (shell.background.filter(({ ending }) => !ending).length >= MOST_RUNNING)
        throw new ToolError(`${MOST_RUNNING} jobs are running already. Stop one first.`, 'later');
      const { start, ...plan } = shell.plan(command);
      return { ...plan, run: (context) => report(shell, shell.background.push(start()), wait, context) };
    },
  };
}

async function report(shell: Shell, number: number, wait: number, context: RunContext): Promise<ToolResult> {
  const job = numbered(shell, number);
  await follow(job, wait, context);
  return textResult(withRemark(job.takeOutput(), status(job, number)));
}

function numbered(shell: Shell, number: number): Job {
  const job = shell.background[number - 1];
  if (!job) throw new ToolError(`Give the number of a job.\n${listing(shell)}`);
  return job;
}

const status = ({ ending }: Job, number: number) => `Job ${number}: ${ending ? describeEnding(ending) : 'Running'}`;

function listing({ background }: Shell): string {
  return (
    background.map((job, i) => `${status(job, i + 1)}: ${clip(job.command, 200)}`).join('\n') || 'There are no jobs.'
  );
}
