import { sha256 } from '../../../storage/digest';
import type { ChatScope } from '../../tool';

/** The files as Claude last saw them in each open chat, so that it does not write over changes that it knows nothing of. */
export class SeenFiles {
  readonly #byChat = new WeakMap<ChatScope['closed'], Map<string, string>>();

  saw({ closed }: ChatScope, path: string, text: string): void {
    const hashes = this.#byChat.get(closed) ?? new Map<string, string>();
    this.#byChat.set(closed, hashes.set(path, sha256(text)));
  }

  hasChanged({ closed }: ChatScope, path: string, text: string | undefined): boolean {
    const seen = this.#byChat.get(closed)?.get(path);
    return seen !== undefined && text !== undefined && seen !== sha256(text);
  }
}
