import type { Item, ReplyItem } from './items';
import type { OpenQuestion } from './questions';

/** What the extension tells the panel. */
export type Update = ChatUpdate | ({ type: 'chat' } & ChatSnapshot) | { type: 'setup'; setup: Setup };

/** A change to the chat on show. None grows with the length of the chat. */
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
}

/** What the panel shows around the chat. */
export interface Setup {
  model: string;
  key: 'stored' | 'environment' | 'missing';
  servers: ServerStatus[];
  consents: ConsentRequest[];
  problems: Problem[];
}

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
