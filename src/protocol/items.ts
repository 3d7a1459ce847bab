/** One thing in the transcript. */
export type Item = UserItem | ReplyItem | CallItem | NoticeItem;

export interface UserItem {
  kind: 'user';
  text: string;
  /** Its number in the log. A fork copies the events before it. */
  n: number;
  attachments?: StoredAttachment[];
  noTools?: true;
}

export interface StoredAttachment {
  label: string;
  content: StoredContent[];
  /** A topic under which its text outlives compaction. */
  keepAs?: string;
}

/** `tool` is a name in the catalogue. */
export type ToolChoice = 'auto' | 'none' | 'any' | { tool: string };

export interface ReplyItem {
  kind: 'text' | 'thinking';
  text: string;
  sources?: { title: string; url?: string }[];
}

export interface CallItem {
  kind: 'call';
  id: string;
  /** The script that made the call, or the call whose view did. */
  parent?: string;
  /** Set where the call is not Claude's. */
  origin?: 'app' | 'inspector';
  /** The turn that made the call. Edits are undone by turn. */
  turn?: string;
  server?: string;
  tool: string;
  input: unknown;
  /** A call that is waiting or running while no turn runs was cut short by a crash. */
  state: 'waiting' | 'running' | 'ok' | 'error' | 'denied' | 'stopped';
  /** Which rule or click decided. */
  reason?: string;
  preview?: Preview;
  milliseconds?: number;
  result?: StoredContent[];
  /** The definitions that this call put into the context. */
  loaded?: { name: string; tokens: number }[];
  view?: StoredView;
}

/** What a call's app is opened with. */
export interface StoredView {
  /** A later namesake of the server does not get the result. */
  provider: string;
  /** The server's own result, as JSON. Missing if that was too large. */
  blob?: string;
}

/** Content as the log holds it. Bytes are files, referred to by hash. */
export type StoredContent =
  { type: 'text'; text: string } | { type: 'image' | 'document'; mediaType: string; blob: string };

/** What a card shows besides the arguments. */
export type Preview =
  | { kind: 'command'; text: string; cwd?: string }
  | {
      kind: 'diff';
      path: string;
      before: string;
      after: string;
      /** Set where the texts are an excerpt of a large file. */
      firstLine?: number;
    };

export interface NoticeItem {
  kind: 'notice';
  level: 'info' | 'error';
  text: string;
  /** Offered as a button. */
  fix?: Fix;
}

export type Fix = 'continue' | 'retry' | 'set-key' | 'choose-model' | 'new-chat';
