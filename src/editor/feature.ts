import type * as vscode from 'vscode';
import type { Attachment } from '../agent/chat';
import type { Chats } from '../agent/chats';
import type { Consent } from '../permissions/consent';
import type { Policy } from '../permissions/policy';
import type { ConsentRequest, Problem, ServerStatus } from '../protocol/updates';
import type { Redactor } from '../text/redactor';
import type { Catalogue } from '../tools/catalogue';
import type { Workers } from '../tools/workers/workers';
import type { Account } from './account';

/** What every feature builds on. */
export interface Core {
  readonly context: vscode.ExtensionContext;
  /** This workspace's folder in Patchbay's storage. */
  readonly storage: string;
  readonly account: Account;
  readonly catalogue: Catalogue;
  readonly chats: Chats;
  readonly consent: Consent;
  readonly policy: Policy;
  readonly redactor: Redactor;
  readonly workers: Workers;
  readonly features: readonly Feature[];
  /** Fired when what a feature reports has changed. */
  readonly changes: vscode.EventEmitter<void>;
}

/** A part of Patchbay that has added its tools and commands, and what it has to say to Claude and in the panel. */
export interface Feature {
  /** By topic. Asked before every request, so it must be quick. */
  surroundings?(): Record<string, string> | Promise<Record<string, string>>;
  attachables?(): Attachable[] | Promise<Attachable[]>;
  servers?(): ServerStatus[];
  consents?(): (ConsentRequest & { give: () => void })[];
  problems?(): Problem[];
  /** Files that its entries name or watch, which always ask before an edit. */
  governingFiles?(): string[];
  /** The window waits for this as it closes. */
  shutDown?(): Promise<unknown>;
}

/** Something that the composer offers: a resource after `@`, a prompt or a skill after `/`. */
export interface Attachable {
  kind: 'resource' | 'prompt' | 'skill';
  /** Unique within its kind, and without spaces for a prompt or a skill. */
  name: string;
  description?: string;
  /** May ask the user for arguments. Undefined means that they cancelled. */
  load(): Promise<Attachment | undefined>;
}
