import { EventEmitter } from 'node:events';
import type { ConversationStore } from '../conversation/store';
import { Chat } from './chat';
import type { Services } from './services';

/** The chats that are open in a window, one of them on show. */
export class Chats extends EventEmitter<{ switch: [] }> {
  #current: Chat | undefined;

  constructor(
    private readonly store: ConversationStore,
    private readonly services: Services,
  ) {
    super();
  }

  /** At first, the chat that was on show when the window last closed. */
  get current(): Chat {
    return (this.#current ??= this.#open(this.store.currentId));
  }

  async startNew(): Promise<void> {
    const previous = this.#current;
    this.#current = this.#open();
    this.emit('switch');
    await previous?.close();
  }

  async dispose(): Promise<void> {
    await this.#current?.close();
  }

  #open(id?: string): Chat {
    const conversation = this.store.open(id);
    this.store.currentId = conversation.id;
    return new Chat(conversation, this.services);
  }
}
