import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Problem } from '../protocol/updates';
import { readInstructions } from '../tools/builtin/files/instructions';
import type { Core, Feature } from './feature';
import { documents } from './files/documents';
import { windowWorkspace } from './workspace';

export function instructions({ policy, changes }: Core): Feature {
  const workspace = windowWorkspace(policy);
  let reported: Problem[] = [];
  return {
    async surroundings() {
      const { topics, problems } = await readInstructions(workspace, documents, vscode.workspace.isTrusted);
      if (!isDeepStrictEqual(problems, reported)) {
        reported = problems;
        changes.fire();
      }
      return topics;
    },
    problems: () => reported,
  };
}
