import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { StdioConfig } from '../mcp/config';

const PLACEHOLDER = 'my-server';
const NAME = /^(?=.{1,40}$)[a-z][a-z0-9]*(-[a-z0-9]+)*$/;

export type Language = 'typescript' | 'python';

/** A server project, as it is once its template has been copied. */
export interface Project {
  /** The file to edit. */
  source: string;
  /** Programs and their words, to run in its folder. */
  install: string[][];
  /** With `cwd` still to be added. */
  entry: StdioConfig;
}

export function projectOf(language: Language, platform = process.platform): Project {
  if (language === 'typescript') {
    return {
      source: 'src/server.ts',
      install: [['npm', 'install']],
      // Node 20 cannot run TypeScript by itself. With tsx as a loader there is no build, and one process to debug.
      entry: { command: 'node', args: ['--import', 'tsx', 'src/server.ts'], watch: ['src/**'] },
    };
  }
  const [system, own] =
    platform === 'win32' ? ['python', '.venv\\Scripts\\python.exe'] : ['python3', '.venv/bin/python'];
  return {
    source: 'server.py',
    install: [
      [system, '-m', 'venv', '.venv'],
      [own, '-m', 'pip', 'install', '-r', 'requirements.txt'],
    ],
    entry: { command: own, args: ['server.py'], watch: ['*.py'] },
  };
}

/** Why a skill or a server project cannot have this name. One that can is plain text in any path, file or language. */
export function problemWithName(name: string): string | undefined {
  return NAME.test(name)
    ? undefined
    : 'Use up to 40 lower-case letters, digits and single hyphens, and start with a letter.';
}

/** Copies a template into a new folder `name` under `parent`, which it returns. */
export function createProject(template: string, parent: string, name: string): string {
  const paths = readdirSync(template, { recursive: true, encoding: 'utf8' });
  const files = paths
    .filter((path) => statSync(join(template, path)).isFile())
    .map((path): [string, string] => [
      // Under its own name, it would act on the templates and be left out of the package.
      path.replace(/^gitignore$/, '.gitignore'),
      readFileSync(join(template, path), 'utf8').replaceAll(PLACEHOLDER, name),
    ]);
  return createFolder(parent, name, files);
}

/** Creates a skill in a folder of skills, and returns its file. */
export function createSkill(root: string, name: string, description: string): string {
  const text = `---
name: ${name}
description: ${JSON.stringify(description.trim())}
---

# ${name}

<!-- Claude reads this once the description fits the job. Replace these steps with your own. -->

1. Ask for whatever the request leaves open.
2. Do the job as this project has done it before.
3. Check the outcome, and say what was done.
`;
  return join(createFolder(root, name, [['SKILL.md', text]]), 'SKILL.md');
}

/** An entry of `patchbay.customTools` that works in any Git repository. */
export function starterTool(name: string) {
  return {
    name,
    description:
      'Lists the latest Git commits that changed a file or folder, newest first. Use it to learn when and why something changed.',
    input_schema: {
      type: 'object',
      properties: { path: { type: 'string', description: 'A file or folder, relative to the workspace.' } },
      required: ['path'],
    },
    command: ['git', 'log', '--oneline', '--max-count=20', '--', '${arg:path}'],
  };
}

/** Never writes into something that is there already. */
function createFolder(parent: string, name: string, files: [path: string, text: string][]): string {
  const problem = problemWithName(name);
  if (problem) throw new Error(problem);
  const folder = join(parent, name);
  mkdirSync(parent, { recursive: true });
  try {
    mkdirSync(folder);
  } catch (error) {
    throw new Error(`${folder} could not be created, and nothing was changed.`, { cause: error });
  }
  for (const [path, text] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text, { flag: 'wx' });
  }
  return folder;
}
