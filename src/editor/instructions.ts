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
  // They are read for every request, and decoding takes a round trip to the editor.
  const decoded = new Map<string, { bytes: Uint8Array; text: string }>();
  async function decode(path: string, bytes: Uint8Array): Promise<string> {
    if (!isDeepStrictEqual(decoded.get(path)?.bytes, bytes))
      decoded.set(path, { bytes, text: await documents.decode(path, bytes) });
    return decoded.get(path)!.text;
  }
  return {
    async surroundings() {
      const { topics, problems } = await readInstructions(workspace, { decode }, vscode.workspace.isTrusted);
      if (!isDeepStrictEqual(problems, reported)) {
        reported = problems;
        changes.fire();
      }
      return topics;
    },
    problems: () => reported,
  };
}
