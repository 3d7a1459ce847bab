import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { Records } from '../storage/records';
import { Conversation } from './conversation';

/** A workspace's chats, a folder each. */
export class ConversationStore {
  readonly #state: Records<string>;

  constructor(private readonly workspaceStorage: string) {
    this.#state = new Records(join(workspaceStorage, 'state'));
  }

  /** The chat that was on show last. */
  get currentId(): string | undefined {
    return this.#state.get('current-chat');
  }

  set currentId(id: string) {
    this.#state.set('current-chat', id);
  }

  /** Nothing is written for a new chat until its first event. */
  open(id: string = randomUUID()): Conversation {
    return new Conversation(id, join(this.workspaceStorage, 'chats', id));
  }
}
