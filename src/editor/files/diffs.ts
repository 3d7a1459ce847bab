import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Chats } from '../../agent/chats';
import type { Preview } from '../../protocol/items';

const SCHEME = 'patchbay-diff';

type Diff = Extract<Preview, { kind: 'diff' }>;
type Side = 'before' | 'after';

/** Both sides of a diff are virtual documents, so that nothing done in the diff editor can reach the real file. */
export function provideDiffs(chats: Chats): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ query, fragment }) => diffOf(chats, query)?.[fragment as Side],
  });
}

export async function showDiff(chats: Chats, callId: string): Promise<void> {
  const diff = diffOf(chats, callId);
  if (!diff) return void vscode.window.showInformationMessage('This call has no edit to show.');
  const side = (fragment: Side) => vscode.Uri.file(diff.path).with({ scheme: SCHEME, query: callId, fragment });
  const title = `${basename(diff.path)} (Claude's edit${diff.firstLine ? `, from line ${diff.firstLine}` : ''})`;
  await vscode.commands.executeCommand('vscode.diff', side('before'), side('after'), title, { preserveFocus: true });
}

function diffOf({ current }: Chats, callId: string): Diff | undefined {
  const previews = [
    ...current.live.activity.questions.map(
      (each) => each.kind === 'approval' && each.callId === callId && each.preview,
    ),
    ...current.conversation.transcript.items.map((each) => each.kind === 'call' && each.id === callId && each.preview),
  ];
  return previews.find((preview): preview is Diff => !!preview && preview.kind === 'diff');
}
