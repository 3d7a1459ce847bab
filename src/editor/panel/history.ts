import * as vscode from 'vscode';
import type { Chats } from '../../agent/chats';
import { literal, pickBySearch } from '../pickers';

const BUTTONS = [
  { iconPath: new vscode.ThemeIcon('edit'), tooltip: 'Rename', act: renameChat },
  { iconPath: new vscode.ThemeIcon('export'), tooltip: 'Export to Markdown', act: exportChat },
  { iconPath: new vscode.ThemeIcon('trash'), tooltip: 'Delete', act: deleteChat },
];

/** Searches titles and what was said. Gives the id of the chat that the user picks. */
export async function pickChat(chats: Chats, changed: () => void): Promise<string | undefined> {
  const when = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  const picked = await pickBySearch({
    title: 'Chats',
    placeholder: 'Search titles and what was said',
    find: async (query) =>
      (await chats.list(query)).map(({ id, title, updatedAt }) => ({
        id,
        label: literal(title),
        description: [stateOf(chats, id), when.format(updatedAt)].filter(Boolean).join(' · '),
        buttons: BUTTONS,
      })),
    onButton: ({ item, button }) =>
      BUTTONS.find(({ tooltip }) => tooltip === button.tooltip)!
        .act(chats, item.id)
        .then(changed),
  });
  return picked?.id;
}

function stateOf(chats: Chats, id: string): string | undefined {
  const activity = chats.open.find(({ conversation }) => conversation.id === id)?.live.activity;
  if (activity?.running) return activity.questions.length > 0 ? 'waits for you' : 'working';
  return id === chats.current.conversation.id ? 'on show' : undefined;
}

export async function renameChat(chats: Chats, id: string): Promise<void> {
  const title = await vscode.window.showInputBox({ title: 'Rename Chat', value: await chats.title(id) });
  if (title?.trim()) chats.rename(id, title);
}

export async function exportChat(chats: Chats, id: string): Promise<void> {
  const content = await chats.exportMarkdown(id);
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content, language: 'markdown' }));
}

export async function deleteChat(chats: Chats, id: string): Promise<void> {
  const detail = 'Its attachments, stored results and undo copies go too. This cannot be undone.';
  const question = `Delete “${await chats.title(id)}”?`;
  if (await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Delete')) await chats.delete(id);
}
