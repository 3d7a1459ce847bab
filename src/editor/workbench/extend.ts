import { homedir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { withAdded } from '../../config/jsonc';
import { parseEntry } from '../../custom-tools/entry';
import { skillRoots } from '../../skills/discovery';
import { describeError } from '../../text/errors';
import { isJsonObject } from '../../tools/tool';
import { CUSTOM_TOOLS } from '../../workbench/checks/custom-tools';
import { createSkill, problemWithName, starterTool } from '../../workbench/starts';
import { inform, withoutLinks } from '../notices';
import { folderSettings, open, rangeOf, rewrite, USER_SETTINGS } from '../places';
import { saveSetting, scopedSetting, userSetting } from '../settings';
import { openFolders } from '../workspace';
import { newServer, type Workbench } from './new-server';
import { askFor, choose, chooseOwner, isThere } from './questions';

const WAYS = [
  {
    label: '$(globe) Search the web, run code or use a desktop',
    description: 'Built-in',
    detail: 'It is there already, and only needs switching on.',
    start: switchOn,
  },
  {
    label: '$(terminal) Run a command or call an HTTP API that exists',
    description: 'Custom tool',
    detail: 'A few lines in your settings, and no code.',
    start: newCustomTool,
  },
  {
    label: '$(book) Do a kind of job the way that you do it',
    description: 'Skill',
    detail: 'Instructions in Markdown, which Claude reads when the job comes up.',
    start: newSkill,
  },
  {
    label: '$(server) Use code of your own, with state or several tools',
    description: 'MCP server',
    detail: 'A TypeScript or Python project, which other MCP hosts can use too.',
    start: newServer,
  },
];

const SWITCHES = [
  { label: 'Web search', detail: 'Finds current pages, and cites them.', tool: 'web_search' },
  { label: 'Web fetch', detail: 'Reads a page or PDF at an address.', tool: 'web_fetch' },
  { label: 'Code execution', detail: "Runs code in Anthropic's sandbox.", tool: 'code_execution' },
  { label: 'Advisor', detail: 'Consults a stronger model.', tool: 'advisor' },
];

export async function extendClaude(workbench: Workbench): Promise<void> {
  const way = await choose('what should it be able to do?', WAYS);
  await way?.start(workbench);
}

async function switchOn(): Promise<void> {
  const current = userSetting<Record<string, unknown>>('serverTools');
  const description = (tool: string) =>
    current[tool] === true ? 'On already' : "Runs on Anthropic's side, with no approval for each call";
  const picked = await choose<vscode.QuickPickItem & { tool?: string }>('which built-in?', [
    ...SWITCHES.map((item) => ({ ...item, description: description(item.tool) })),
    {
      label: 'Computer use',
      description: 'Opens its setting',
      detail: 'Clicks and types on an X display that you name.',
    },
  ]);
  if (!picked) return;
  if (!picked.tool) return vscode.commands.executeCommand('workbench.action.openSettings', 'patchbay.computerDisplay');
  await saveSetting('serverTools', { ...current, [picked.tool]: true });
  inform(`${picked.label} is on from your next message. The setting is patchbay.serverTools.`);
}

async function newCustomTool({ core, tab }: Workbench): Promise<void> {
  const written = scopedSetting('customTools').flatMap(({ value }) => value);
  const problemWith = (name: string) => {
    if (core.catalogue.get(name) || written.some((entry) => isJsonObject(entry) && entry.name === name))
      return 'There is a tool with this name already.';
    try {
      return void parseEntry(starterTool(name));
    } catch (error) {
      return withoutLinks(describeError(error));
    }
  };
  const prompt = 'It starts as a working example, which lists the commits to a file.';
  const name = await askFor('name of the tool', { prompt, value: 'file_history' }, problemWith);
  const owner = name && (await chooseOwner());
  if (!owner) return;

  const editor = await open(owner.folder ? folderSettings(owner.folder) : USER_SETTINGS);
  await rewrite(editor, (text) => withAdded(text, [CUSTOM_TOOLS], starterTool(name), 'item'));
  const text = editor.document.getText();
  const range = rangeOf(text, { offset: text.lastIndexOf(`"name": "${name}"`), length: 0 });
  editor.selection = new vscode.Selection(range.start, range.start);
  editor.revealRange(range, vscode.TextEditorRevealType.InCenter);

  const next = 'Give it your own description, parameters and command.';
  if (owner.folder) return inform(`Added ${name}. ${next} Then allow it in the chat.`);
  void vscode.window
    .showInformationMessage(`Added ${name}. ${next}`, 'Open Inspector')
    .then((clicked) => clicked && tab.open({ tool: name }, vscode.ViewColumn.Beside));
}

async function newSkill(): Promise<void> {
  const roots = skillRoots(openFolders(), homedir());
  const name = await askFor('name of the skill', { placeHolder: 'release-notes' }, (text) => {
    const isTaken = () => roots.some(({ path }) => isThere(join(path, text)));
    return problemWithName(text) ?? (isTaken() ? 'There is a skill with this name already.' : undefined);
  });
  if (!name) return;
  const description = await askFor(
    'what is the skill for?',
    {
      prompt: 'Say what it does and when to use it. Claude chooses it by this alone.',
      placeHolder: 'Writes release notes from merged changes. Use it when preparing a release.',
    },
    (text) => (text ? undefined : 'A skill needs a description.'),
  );
  const owner = description && (await chooseOwner());
  if (!owner) return;
  const file = createSkill(join(owner.folder ?? homedir(), '.agents', 'skills'), name, description);
  await vscode.window.showTextDocument(vscode.Uri.file(file));
  inform(`Claude can load ${name} from your next message, and /${name} sends it at once.`);
}
