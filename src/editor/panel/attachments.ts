import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Attachment, Chat } from '../../agent/chat';
import type { StoredAttachment } from '../../protocol/items';
import type { Chip } from '../../protocol/updates';
import { Blobs } from '../../storage/blobs';
import { Records } from '../../storage/records';
import type { Core } from '../feature';
import { readFile, readSelection, selectionLabel } from './sources';

const SELECTION = 'selection';

/** A file is read when the message is sent, so that Claude gets it as it is then. */
type Waiting = Chip & ({ uri: string } | StoredAttachment);

/** What will go with a chat's next message. It is kept in the chat's folder, so it outlives a reload. */
export class Attachments extends EventEmitter<{ change: [] }> {
  /** The editor whose selection is on offer. */
  #selected: vscode.TextEditor | undefined;

  constructor(private readonly core: Core) {
    super();
    core.context.subscriptions.push(
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.#offer(textEditor)),
      // No editor is active while the chat's own tab is.
      vscode.window.onDidChangeActiveTextEditor((editor) => editor && this.#offer(editor)),
      vscode.window.onDidChangeVisibleTextEditors((editors) => {
        if (this.#selected && !editors.includes(this.#selected)) this.#offer(undefined);
      }),
    );
    this.#offer(vscode.window.activeTextEditor);
  }

  get chips(): Chip[] {
    const selection = this.#selected
      ? [{ id: SELECTION, label: selectionLabel(this.#selected), icon: 'selection' }]
      : [];
    return [...selection, ...waitingIn(this.core.chats.current).map(({ id, label, icon }) => ({ id, label, icon }))];
  }

  add({ label, keepAs, content }: Attachment, icon: string, chat = this.core.chats.current): void {
    const stored = content.map((block) =>
      block.type === 'text' ? block : { type: block.type, mediaType: '', blob: blobsOf(chat).put(block.data) },
    );
    this.#save(chat, [...waitingIn(chat), { id: randomUUID(), label, keepAs, icon, content: stored }]);
  }

  addFile(uri: vscode.Uri, icon: string): void {
    const chat = this.core.chats.current;
    const id = uri.toString();
    const others = waitingIn(chat).filter((waiting) => waiting.id !== id);
    this.#save(chat, [...others, { id, uri: id, icon, label: vscode.workspace.asRelativePath(uri) }]);
  }

  /** Keeps the selection as it is now, whatever is selected later. */
  pinSelection(editor: vscode.TextEditor): void {
    this.#selected = undefined;
    this.add(readSelection(editor), 'selection');
  }

  remove(ids: string[], chat = this.core.chats.current): void {
    if (ids.includes(SELECTION)) this.#selected = undefined;
    this.#save(
      chat,
      waitingIn(chat).filter(({ id }) => !ids.includes(id)),
    );
  }

  /** Hands the attachments to `send`, and lets go of them only if it succeeds. */
  async spend(chat: Chat, send: (attachments: Attachment[]) => Promise<void>): Promise<void> {
    const waiting = waitingIn(chat);
    const selection = this.#selected ? [readSelection(this.#selected)] : [];
    const loading = waiting.map(async (one) =>
      'uri' in one ? readFile(vscode.Uri.parse(one.uri)) : restore(one, blobsOf(chat)),
    );
    await send([...selection, ...(await Promise.all(loading))]);
    this.remove([SELECTION, ...waiting.map(({ id }) => id)], chat);
  }

  #offer(editor: vscode.TextEditor | undefined): void {
    if (editor && editor !== vscode.window.activeTextEditor) return;
    const selected = editor && !editor.selection.isEmpty && this.#mayOffer(editor.document.uri) ? editor : undefined;
    if (!selected && !this.#selected) return;
    this.#selected = selected;
    this.emit('change');
  }

  #mayOffer({ scheme, fsPath }: vscode.Uri): boolean {
    return scheme === 'file' && this.core.policy.mayReadUnasked(fsPath);
  }

  #save(chat: Chat, waiting: Waiting[]): void {
    if (waiting.length > 0) recordsOf(chat).set('waiting', waiting);
    else rmSync(folderOf(chat), { recursive: true, force: true });
    this.emit('change');
  }
}

const folderOf = (chat: Chat) => join(chat.conversation.folder, 'attachments');
const recordsOf = (chat: Chat) => new Records<Waiting[], 'waiting'>(folderOf(chat));
const blobsOf = (chat: Chat) => new Blobs(folderOf(chat));
const waitingIn = (chat: Chat) => recordsOf(chat).get('waiting') ?? [];

export function restore({ label, keepAs, content }: StoredAttachment, blobs: Blobs): Attachment {
  return {
    label,
    keepAs,
    content: content.map((block) => {
      if (block.type === 'text') return block;
      const data = blobs.get(block.blob);
      if (!data) throw new Error(`${label} is no longer on disk. Attach it again.`);
      return { type: block.type, data };
    }),
  };
}
