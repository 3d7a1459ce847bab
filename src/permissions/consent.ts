import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { digest } from '../storage/digest';
import { Records } from '../storage/records';

/** What the user has agreed to run from this workspace's files. Kept outside the workspace, and tied to the content. */
export class Consent extends EventEmitter<{ revoke: [] }> {
  readonly #records: Records<{ name: string; what?: string }>;

  constructor(workspaceStorage: string) {
    super();
    this.#records = new Records(join(workspaceStorage, 'consent'));
  }

  covers(content: unknown): boolean {
    return this.#records.get(digest(content)) !== undefined;
  }

  give(name: string, content: unknown, what?: string): void {
    this.#records.set(digest(content), { name, what });
  }

  list(): { name: string; what: string; revoke(): void }[] {
    return this.#records.entries().map(([key, { name, what = 'may run from this workspace’s files' }]) => ({
      name,
      what,
      revoke: () => {
        this.#records.delete(key);
        this.emit('revoke');
      },
    }));
  }
}
