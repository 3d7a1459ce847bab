import { join } from 'node:path';
import * as vscode from 'vscode';
import { count } from '../text/count';
import { Memory, memoryTool } from '../tools/builtin/memory';
import { registerCommands } from './commands';
import type { Core, Feature } from './feature';

const NO_NOTES = 'Claude has no notes on this workspace.';

export function memory({ context, storage, catalogue, chats }: Core): Feature {
  const notebook = new Memory(join(storage, 'memories'));
  const tools = [memoryTool(notebook)];
  catalogue.add({ tools: () => tools });
  context.subscriptions.push(
    registerCommands({ openMemory: () => open(notebook), clearMemory: () => clear(notebook) }),
  );
  return {
    surroundings(): Record<string, string> {
      if (notebook.notes.length > 0) return { memory: 'The memory tool holds notes on this workspace.' };
      return chats.current.conversation.history.told.has('memory') ? { memory: 'Memory is now empty.' } : {};
    },
  };
}

async function open({ notes, folder }: Memory): Promise<void> {
  if (notes.length === 0) return void vscode.window.showInformationMessage(NO_NOTES);
  const note = notes.length === 1 ? notes[0] : await vscode.window.showQuickPick(notes, { title: 'Open a note' });
  if (note) await vscode.window.showTextDocument(vscode.Uri.file(join(folder, note)));
}

async function clear(notebook: Memory): Promise<void> {
  const { length } = notebook.notes;
  if (length === 0) return void vscode.window.showInformationMessage(NO_NOTES);
  const question = `Delete Claude's ${count(length, 'note')} on this workspace?`;
  if (await vscode.window.showWarningMessage(question, { modal: true, detail: 'This cannot be undone.' }, 'Delete')) {
    notebook.clear();
  }
}
