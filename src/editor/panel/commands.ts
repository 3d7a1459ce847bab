import * as vscode from 'vscode';
import { registerCommands } from '../commands';
import type { Core } from '../feature';
import { literal, pickTool } from '../pickers';
import { deleteChat, exportChat, pickChat, renameChat } from './history';
import type { Parts } from './intents';
import type { Panel } from './panel';
import { readProblem } from './sources';

/** Commands on chats and on the connection. */
export function chatCommands({ chats }: Core, panel: Panel, { connection }: Parts): vscode.Disposable {
  const currentId = () => chats.current.conversation.id;

  /** Nothing is allowed unseen: a hidden card is shown instead. */
  async function answerPending(accepted: boolean) {
    const { live } = chats.current;
    const pending = live.activity.questions.find(({ kind }) => kind === 'approval');
    if (!pending) void vscode.window.showInformationMessage('No call in this chat is waiting for approval.');
    else if (accepted && !panel.isVisible) await panel.focus();
    else live.answer(pending.id, { accepted });
  }

  return registerCommands({
    openChat(draft?: unknown) {
      if (typeof draft === 'string') panel.addToDraft(draft);
      return panel.focus();
    },
    openChatInEditor: () => panel.openTab(),
    newChat() {
      if (chats.current.conversation.transcript.items.length > 0) chats.startNew();
      return panel.focus();
    },
    async ask(question?: unknown) {
      const text = typeof question === 'string' ? question : await vscode.window.showInputBox({ title: 'Ask Claude' });
      if (!text?.trim()) return;
      const chat = chats.current;
      await Promise.all([panel.focus(), chat.send(text)]);
      await chat.idle;
    },
    stop: () => chats.current.stop(),
    compact: () => chats.current.compact(),
    approvePending: () => answerPending(true),
    denyPending: () => answerPending(false),

    async showHistory(wanted?: unknown) {
      const id = typeof wanted === 'string' ? wanted : await pickChat(chats, () => panel.showSetup());
      if (!id) return;
      chats.show(id);
      await panel.focus();
    },
    renameChat: () => renameChat(chats, currentId()),
    exportChat: () => exportChat(chats, currentId()),
    deleteChat: () => deleteChat(chats, currentId()),

    setApiKey: () => connection.setApiKey(),
    checkConnection: () => Promise.all([panel.focus(), connection.check()]),
    setEndpoint: () => connection.setEndpoint(),
    chooseModel: () => connection.chooseModel(),
    chooseEffort: () => connection.chooseEffort(),
    openSettings: () => vscode.commands.executeCommand('workbench.action.openSettings', '@ext:patchbay.patchbay'),
    async openWalkthrough() {
      const open = () => vscode.commands.executeCommand('workbench.action.openWalkthrough', 'patchbay.patchbay#start');
      // The editor learns of extensions' walkthroughs only as its first one opens, and shows its own meanwhile.
      await open();
      await open();
    },
  });
}

/** Commands that bring something from the editor or a server into the chat. */
export function contextCommands(core: Core, panel: Panel, { attachments, suggestions }: Parts): vscode.Disposable {
  async function attach(kind: 'prompt' | 'resource', title: string): Promise<boolean> {
    const options = await suggestions.attachables(kind);
    if (options.length === 0) throw new Error(`None of your servers offers a ${kind}.`);
    const items = options.map((option) => ({
      option,
      label: literal(option.name),
      description: literal(option.description ?? ''),
    }));
    const picked = await vscode.window.showQuickPick(items, { title, matchOnDescription: true });
    if (!(await picked?.option.choose?.())) return false;
    await panel.focus();
    return true;
  }

  return registerCommands({
    askAboutSelection() {
      const editor = vscode.window.activeTextEditor;
      if (!editor || editor.selection.isEmpty) throw new Error('Select some text first.');
      attachments.pinSelection(editor);
      return panel.focus();
    },
    async addFile(clicked?: unknown, selected?: unknown) {
      const given = Array.isArray(selected) ? selected : [clicked ?? vscode.window.activeTextEditor?.document.uri];
      const known = given.filter((uri) => uri instanceof vscode.Uri);
      for (const uri of known.length > 0
        ? known
        : ((await vscode.window.showOpenDialog({ canSelectMany: true })) ?? [])) {
        const { type } = await vscode.workspace.fs.stat(uri);
        attachments.addFile(uri, type & vscode.FileType.Directory ? 'folder' : 'file');
      }
      await panel.focus();
    },
    async fixProblem(uri = vscode.window.activeTextEditor?.document.uri, problem = uri && problemAtCursor(uri)) {
      if (!uri || !problem) throw new Error('Put the cursor on a line with a problem first.');
      const document = await vscode.workspace.openTextDocument(uri);
      const attached = readProblem(document, problem, core.policy.mayReadUnasked(uri.fsPath));
      await Promise.all([panel.focus(), core.chats.current.send('Fix this problem.', { attachments: [attached] })]);
    },
    runPrompt: () => attach('prompt', 'Run MCP Prompt'),
    attachResource: () => attach('resource', 'Attach Resource'),
    async searchTools() {
      const name = await pickTool(core.catalogue);
      if (!name) return;
      panel.addToDraft(`#${name} `);
      await panel.focus();
    },
  });
}

function problemAtCursor(uri: vscode.Uri): vscode.Diagnostic | undefined {
  const line = vscode.window.activeTextEditor?.selection.active.line ?? -1;
  const here = vscode.languages
    .getDiagnostics(uri)
    .filter(({ range }) => range.start.line <= line && line <= range.end.line);
  return here.toSorted((a, b) => a.severity - b.severity)[0];
}

export function offerFixes(): vscode.Disposable {
  const kind = vscode.CodeActionKind.QuickFix;
  const title = 'Fix with Patchbay';
  const provider: vscode.CodeActionProvider = {
    provideCodeActions: ({ uri }, _range, { diagnostics }) =>
      diagnostics
        .filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning)
        .slice(0, 1)
        .map((problem) => ({
          title,
          kind,
          diagnostics: [problem],
          command: { title, command: 'patchbay.fixProblem', arguments: [uri, problem] },
        })),
  };
  return vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, provider, {
    providedCodeActionKinds: [kind],
  });
}
