import { join } from 'node:path';
import { digest } from '../storage/digest';
import { Records } from '../storage/records';

/** Something that the user allowed with a click. `title` says exactly what. */
export type Grant = { title: string } & (
  | { kind: 'rule' }
  | { kind: 'exact'; subject: string }
  | { kind: 'tools'; provider: string; tools: Record<string, Definition> }
  | { kind: 'developing'; provider: string }
);

/** A tool as it was when it was allowed. */
export interface Definition {
  fingerprint: string;
  text: string;
}

export type Span = 'in this chat' | 'in this workspace';

export type HeldGrant = Grant & { span: Span; revoke(): void };

/** The grants that hold in one chat. They are read afresh each time, so a revocation reaches every window. */
export class Grants {
  readonly #records: Record<Span, Records<Grant>>;

  constructor(workspaceStorage: string, chatFolder: string) {
    this.#records = {
      'in this chat': new Records(join(chatFolder, 'grants')),
      'in this workspace': new Records(join(workspaceStorage, 'grants')),
    };
  }

  add(span: Span, grant: Grant): void {
    // A grant for tools replaces the one that was given to their earlier definitions.
    const key = digest(grant.kind === 'tools' ? [grant.provider, grant.title] : grant);
    this.#records[span].set(key, grant);
  }

  list(): HeldGrant[] {
    return Object.entries(this.#records).flatMap(([span, records]) =>
      records.entries().map(([key, grant]) => ({ ...grant, span: span as Span, revoke: () => records.delete(key) })),
    );
  }
}
