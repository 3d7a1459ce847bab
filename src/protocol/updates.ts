import type { CallItem, Item, NoticeItem, ReplyItem, StoredContent, UserItem } from './items';
import type { Meter } from './meter';
import type { OpenQuestion } from './questions';

/** What the extension tells the panel. None grows with the length of the chat. */
export type Update =
  | Exclude<ChatUpdate, { type: 'item' }>
  | { type: 'summary'; index: number; summary: Summary }
  | ({ type: 'chat' } & Omit<ChatSnapshot, 'items'> & Page)
  | { type: 'meter'; meter: Meter }
  | { type: 'setup'; setup: Setup }
  | { type: 'draft'; text: string }
  | { type: 'chips'; chips: Chip[] }
  | { type: 'focus' };

/** A change to a chat. */
export type ChatUpdate =
  | { type: 'item'; index: number; item: Item }
  | { type: 'delta'; index: number; kind: ReplyItem['kind']; text: string }
  | { type: 'stream-ended' }
  | { type: 'progress'; callId: string; text: string }
  | { type: 'activity'; activity: Activity };

export interface ChatSnapshot {
  id: string;
  items: Item[];
  /** The reply that is arriving, which is not in `items` yet. */
  streaming: ReplyItem[];
  activity: Activity;
}

export interface Activity {
  running: boolean;
  /** Something out of the ordinary: a retry, or a failure that the log could not take. */
  status?: string;
  questions: OpenQuestion[];
  /** The ids of calls in flight that belong to no turn. */
  outsideCalls?: string[];
}

export const PAGE_LENGTH = 40;

/** A stretch of the transcript. `start` is the position of its first item. */
export interface Page {
  start: number;
  summaries: Summary[];
}

/** An item without its heavy parts, which the panel asks for when they are opened. */
export type Summary = UserSummary | ReplyItem | CallSummary | NoticeItem;

export type StoredMedia = Exclude<StoredContent, { type: 'text' }>;

export interface UserSummary extends Omit<UserItem, 'attachments'> {
  attachments: { label: string; image?: StoredMedia }[];
}

export type CallDetails = Pick<CallItem, 'input' | 'preview' | 'result'>;

export interface CallSummary extends Omit<CallItem, keyof CallDetails> {
  label: string;
  /** The command, path or query that tells this call from others of its tool. */
  subject: string;
  /** The file that it changed. */
  edited?: string;
  images: StoredMedia[];
}

/** Something that will go with the next message. */
export interface Chip {
  id: string;
  label: string;
  icon: string;
}

/** What the composer offers after `@`, `/` or `#`. */
export interface Suggestion {
  kind: 'file' | 'folder' | 'problems' | 'resource' | 'prompt' | 'skill' | 'command' | 'tool' | 'server';
  name: string;
  description?: string;
}

/** What the panel shows around the chat. */
export interface Setup {
  model: string;
  effort?: string;
  /** The workspace's folder, if it has just one. */
  folder?: string;
  key: 'stored' | 'environment' | 'missing';
  /** The endpoint's host, unless it is Anthropic's. */
  gateway?: string;
  keyCheck?: KeyCheck;
  /** Undefined where the endpoint has none. */
  serverTools?: readonly string[];
  recent: { id: string; title: string }[];
  servers: ServerStatus[];
  consents: ConsentRequest[];
  problems: Problem[];
}

/** Whether the key works with the model. `alternative` is a model that it does work with. */
export type KeyCheck = { state: 'checking' | 'works' } | { state: 'refused'; text: string; alternative?: string };

export interface Problem {
  subject: string;
  text: string;
  /** A command that helps, offered as a button. */
  fix?: { label: string; command: string; args?: unknown[] };
}

export interface ServerStatus {
  name: string;
  state: string;
  tools: number;
}

/** Something that the workspace wants to run. `id` is a hash of exactly that. */
export interface ConsentRequest {
  id: string;
  name: string;
  details: string;
}
