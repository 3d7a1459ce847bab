import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import * as vscode from 'vscode';
import type { Problem } from '../protocol/updates';
import { instructions } from '../skills/contents';
import { skillRoots } from '../skills/discovery';
import { SkillLibrary } from '../skills/library';
import { count } from '../text/count';
import { registerCommands } from './commands';
import type { Core, Feature } from './feature';
import { openFolders } from './workspace';

const roots = () => skillRoots(openFolders(), homedir());

export function skills({ context, catalogue, changes }: Core): Feature {
  const library = new SkillLibrary({ roots, isTrusted: () => vscode.workspace.isTrusted });
  catalogue.add(library);
  library.on('change', () => changes.fire());

  let watching: vscode.Disposable | undefined;
  const start = () => {
    watching?.dispose();
    watching = watchRoots(() => void library.rescan());
    void library.rescan();
  };
  start();
  context.subscriptions.push(
    { dispose: () => void watching?.dispose() },
    vscode.workspace.onDidChangeWorkspaceFolders(start),
    vscode.workspace.onDidGrantWorkspaceTrust(start),
    registerCommands({ showSkills: () => showSkills(library) }),
  );

  return {
    async surroundings(): Promise<Record<string, string>> {
      // Watchers come late for a new folder, and miss what is behind a link.
      await library.rescan();
      return library.listing === undefined ? {} : { skills: library.listing };
    },
    async attachables() {
      await library.rescan();
      return library.skills
        .filter(({ forUser }) => forUser)
        .map((skill) => ({
          kind: 'skill',
          name: skill.name,
          description: skill.description,
          load: async () => ({ label: `/${skill.name}`, ...instructions(skill) }),
        }));
    },
    problems: () => (library.skipped.length > 0 ? [skippedSkills(library)] : []),
    governingFiles: () => [...roots().map(({ path }) => path), ...library.skills.map(({ folder }) => folder)],
  };
}

function skippedSkills({ skipped }: SkillLibrary): Problem {
  return {
    subject: `Skipped ${count(skipped.length, 'skill')}`,
    text: skipped.map(({ file, reason }) => `${vscode.workspace.asRelativePath(file)}: ${reason}`).join('\n'),
    fix: { label: 'Show Skills', command: 'patchbay.showSkills' },
  };
}

function watchRoots(changed: () => void): vscode.Disposable {
  const watchers = roots().flatMap(({ path }) => {
    const pattern = new vscode.RelativePattern(vscode.Uri.file(path), '{*,*/SKILL.md}');
    const watcher = vscode.workspace.createFileSystemWatcher(pattern);
    return [watcher, watcher.onDidCreate(changed), watcher.onDidChange(changed), watcher.onDidDelete(changed)];
  });
  return vscode.Disposable.from(...watchers);
}

async function showSkills(library: SkillLibrary): Promise<void> {
  await library.rescan();
  const item = (file: string, label: string, detail: string) => {
    return { file, label, detail, description: vscode.workspace.asRelativePath(file) };
  };
  const items = [
    ...library.skipped.map(({ file, reason }) => item(file, '$(error) Skipped', reason)),
    ...library.skills.map(({ file, name, description, warnings }) =>
      warnings.length > 0 ? item(file, `$(warning) ${name}`, warnings.join(' ')) : item(file, name, description),
    ),
  ];
  const placeHolder = items.length > 0 ? 'Open a skill' : 'No skills yet. Add one as .agents/skills/<name>/SKILL.md';
  const picked = await vscode.window.showQuickPick(items, { placeHolder, matchOnDetail: true });
  if (!picked) return;
  const isFile = statSync(picked.file, { throwIfNoEntry: false })?.isFile();
  await vscode.commands.executeCommand(isFile ? 'vscode.open' : 'revealInExplorer', vscode.Uri.file(picked.file));
}
