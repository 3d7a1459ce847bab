import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Chats } from '../../agent/chats';
import { inWholeFile, type Diff } from '../../tools/builtin/files/preview';
import type { TextFiles } from '../../tools/builtin/files/text-files';

const SCHEME = 'patchbay-diff';

type Side = 'before' | 'after';

/** Edits in the diff editor. Both sides are virtual documents, so that nothing done there can reach the real file. */
export class Diffs {
  constructor(
    private readonly chats: Chats,
    private readonly files: TextFiles,
  ) {}

  provide(): vscode.Disposable {
    return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: async ({ query, fragment }) => (await this.#of(query))?.[fragment as Side],
    });
  }

  async show(callId: string): Promise<void> {
    const diff = await this.#of(callId);
    if (!diff) return void vscode.window.showInformationMessage('This call has no edit to show.');
    const side = (fragment: Side) => vscode.Uri.file(diff.path).with({ scheme: SCHEME, query: callId, fragment });
    const title = `${basename(diff.path)} (Claude's edit${diff.firstLine ? `, from line ${diff.firstLine}` : ''})`;
    await vscode.commands.executeCommand('vscode.diff', side('before'), side('after'), title, { preserveFocus: true });
  }

  async #of(callId: string): Promise<Diff | undefined> {
    const { live, conversation } = this.chats.current;
    const waiting = live.activity.questions
      .filter((each) => each.kind === 'approval')
      .find((each) => each.callId === callId);
    const call = conversation.transcript.call(callId);
    const diff = waiting?.preview ?? call?.preview;
    if (diff?.kind !== 'diff') return undefined;
    const file = await this.files.read(diff.path).catch(() => undefined);
    return inWholeFile(diff, call?.state === 'ok' ? 'after' : 'before', file?.text ?? '');
  }
}
