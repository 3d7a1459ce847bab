import * as vscode from 'vscode';
import { ComputerUse } from '../computer/source';
import type { Core, Feature } from './feature';
import { userSetting } from './settings';

const SETTING = 'patchbay.computerDisplay';
const OPEN_SETTING = { label: 'Open Settings', command: 'workbench.action.openSettings', args: [SETTING] };

export function computer({ context, catalogue, workers, changes }: Core): Feature {
  const { platform, env } = process;
  const machine = { platform, env, editorDisplay: vscode.env.remoteName ? undefined : env.DISPLAY };
  const source = new ComputerUse(machine, workers);
  const update = () => {
    source.use(userSetting<string>('computerDisplay').trim());
    changes.fire();
  };
  catalogue.add(source);
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(SETTING) && update()),
  );
  update();

  return {
    surroundings() {
      // The user may have installed what was missing.
      if (source.obstacle) update();
      return {};
    },
    problems: () =>
      source.obstacle ? [{ subject: 'Computer use is off', text: source.obstacle, fix: OPEN_SETTING }] : [],
  };
}
