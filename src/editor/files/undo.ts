import * as vscode from 'vscode';
import type { Chat } from '../../agent/chat';
import { count } from '../../text/count';
import type { TextFiles } from '../../tools/builtin/files/text-files';
import { UndoHistory } from '../../tools/builtin/files/undo';
import { shorten, type Workspace } from '../../tools/builtin/files/workspace';

const NOT_COVERED = 'Changes made by shell commands and other tools are not covered.';

/** Undoes a turn's edits, and tells both the user and Claude what came of it. */
export async function undoEdits(chat: Chat, workspace: Workspace, files: TextFiles, turn?: string): Promise<void> {
  if (chat.live.activity.running) {
    return void vscode.window.showWarningMessage('Wait for the turn to end, or stop it, before undoing edits.');
  }
  const history = new UndoHistory(chat.scope.folder);
  const { restored, kept } = await (turn ? history.undo(turn, files) : history.undoLast(files));
  if (restored.length + kept.length === 0) {
    return void vscode.window.showInformationMessage(`There are no edits to undo. ${NOT_COVERED}`);
  }
  const names = restored.map((path) => shorten(workspace, path)).toSorted();
  const outcome = [
    ...(names.length > 0 ? [`Undid the edits to ${count(names.length, 'file')}: ${names.join(', ')}.`] : []),
    ...kept.map(({ path, reason }) => `${shorten(workspace, path)} was left as it is. ${reason}`),
    NOT_COVERED,
  ].join(' ');
  const { conversation } = chat;
  conversation.catchUp();
  conversation.append({ type: 'notice', level: 'info', text: outcome });
  if (names.length > 0) {
    conversation.append({ type: 'note', text: `The user undid one turn's edits to: ${names.join(', ')}.` });
  }
}
