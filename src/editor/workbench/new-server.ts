import { join } from 'node:path';
import * as vscode from 'vscode';
import { createProject, problemWithName, projectOf, type Language } from '../../workbench/starts';
import type { Core } from '../feature';
import { inform, warn } from '../notices';
import { projectFiles } from '../places';
import type { Roster } from '../servers/roster';
import { saveOwnDrafts } from '../servers/save';
import type { InspectorTab } from './inspector-tab';
import { askFor, choose, folderChoices, isThere } from './questions';

export interface Workbench {
  core: Core;
  roster: Roster;
  tab: InspectorTab;
}

const LANGUAGES: (vscode.QuickPickItem & { language: Language })[] = [
  { label: 'TypeScript', description: 'The official SDK, on Node 20.6 or later', language: 'typescript' },
  { label: 'Python', description: 'FastMCP, on Python 3.10 or later', language: 'python' },
];
const INSTALL = 'Create and Install';

/** Creates a server project in the workspace, registers it, and shows its source beside the inspector. */
export async function newServer({ core, roster, tab }: Workbench): Promise<void> {
  const answers = await askAbout(roster);
  if (!answers) return;
  const { language, parent, name } = answers;
  const { source, install, entry } = projectOf(language);
  const commands = install.map((words) => words.join(' '));
  const detail = [
    `Its packages are downloaded in a terminal by:\n${commands.join('\n')}`,
    `It is then added to .mcp.json, and may start as:\n${[entry.command, ...entry.args!].join(' ')}`,
  ].join('\n\n');
  const question = `Create the server project ${join(parent, name)}?`;
  const choice = await vscode.window.showInformationMessage(question, { modal: true, detail }, INSTALL, 'Create Only');
  if (!choice) return;

  const folder = createProject(core.context.asAbsolutePath(join('templates', language)), parent, name);
  const isInstalled = choice === INSTALL && (await runAll(install, folder, name));

  const place = projectFiles(parent).find(({ file }) => file === join(parent, '.mcp.json'))!;
  const config = { ...entry, cwd: name };
  await saveOwnDrafts(roster, [{ name, config, inputs: [] }], place).catch((error: unknown) => {
    throw new Error(`${name} was created, but not added to .mcp.json.`, { cause: error });
  });
  await vscode.window.showTextDocument(vscode.Uri.file(join(folder, source)), { preview: false });
  tab.open({ server: name }, vscode.ViewColumn.Beside);

  if (isInstalled) return;
  const advice = `Run ${commands.join(', then ')} in its folder, and restart the server.`;
  if (choice === INSTALL) warn(`The packages of ${name} could not be installed: the terminal says why. ${advice}`);
  else inform(`${name} needs its packages. ${advice}`);
}

async function askAbout(roster: Roster) {
  const folders = folderChoices();
  if (folders.length === 0) throw new Error('A server project needs a folder. Open one that you trust, and try again.');
  const { language } = (await choose('which language?', LANGUAGES)) ?? {};
  if (!language) return undefined;
  const parent = (folders.length === 1 ? folders[0] : await choose('in which folder?', folders))?.folder;
  if (!parent) return undefined;
  const problemWith = (name: string) =>
    problemWithName(name) ??
    (roster.entries.some((entry) => entry.name === name) ? 'There is a server with this name already.' : undefined) ??
    (isThere(join(parent, name)) ? 'The folder has something with this name already.' : undefined);
  const prompt = 'The name of its folder, and what Claude and your permission rules know it by.';
  const name = await askFor('name of the server', { prompt, value: 'my-server' }, problemWith);
  return name ? { language, parent, name } : undefined;
}

/** Runs commands as tasks, so that the user sees them and can stop them. It ends at the first that fails. */
async function runAll(commands: string[][], cwd: string, name: string): Promise<boolean> {
  for (const [program, ...words] of commands) {
    const execution = new vscode.ShellExecution(program!, words, { cwd });
    const label = `${name}: ${[program, ...words].join(' ')}`;
    const task = new vscode.Task({ type: 'shell' }, vscode.TaskScope.Workspace, label, 'Patchbay', execution);
    if ((await exitCodeOf(task)) !== 0) return false;
  }
  return true;
}

async function exitCodeOf(task: vscode.Task): Promise<number | undefined> {
  const listeners: vscode.Disposable[] = [];
  try {
    return await new Promise((resolve, reject) => {
      const ended = ({ execution, exitCode }: vscode.TaskEndEvent & { exitCode?: number }) =>
        execution.task.name === task.name && resolve(exitCode);
      // A task whose process never started ends without the first of these.
      listeners.push(vscode.tasks.onDidEndTaskProcess(ended), vscode.tasks.onDidEndTask(ended));
      vscode.tasks.executeTask(task).then(undefined, reject);
    });
  } finally {
    vscode.Disposable.from(...listeners).dispose();
  }
}
