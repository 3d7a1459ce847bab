import type {
  BetaContainer,
  BetaContentBlock,
  BetaToolUnion,
  BetaUsage,
} from '@anthropic-ai/sdk/resources/beta/messages';
import type { NoticeItem, Preview, StoredAttachment, StoredContent, StoredView } from '../protocol/items';
import type { Call, Outcome } from '../tools/dispatch';
import type { ToolDefinition } from '../tools/tool';

export const FORMAT_VERSION = 1;

/** One line of a chat's log. */
export type ChatEvent =
  | { type: 'chat'; version: number }
  | ({ type: 'segment' } & Segment)
  | { type: 'user'; text: string; attachments?: StoredAttachment[]; noTools?: true }
  /** Definitions for Anthropic's tool search to choose from. */
  | { type: 'tools-offered'; definitions: ToolDefinition[] }
  /** Told to Claude with the next request. A later note on the same topic supersedes it. */
  | { type: 'note'; text: string; topic?: string }
  /** Everything before this has been sent, and is sent unchanged from now on. */
  | { type: 'request' }
  | { type: 'assistant'; content: BetaContentBlock[]; container?: BetaContainer }
  /** Only the chat's own requests have `windowTokens`. A model with an unknown price has no `dollars`. */
  | { type: 'usage'; model: string; usage: BetaUsage; dollars?: number; windowTokens?: number }
  | ({ type: 'call'; turn: string; server?: string; tool: string } & Omit<Call, 'name'>)
  | { type: 'decision'; id: string; allowed: boolean; reason: string }
  | { type: 'call-started'; id: string; preview?: Preview }
  | ({
      type: 'call-finished';
      id: string;
      outcome: Outcome;
      inner?: true;
      keepAs?: string;
      view?: StoredView;
    } & CallResult)
  /** For the user only. */
  | ({ type: 'notice' } & Omit<NoticeItem, 'kind'>);

/** A line that lacks one of these is damaged, though it may be valid JSON. */
export const REQUIRED_FIELDS: { [Type in ChatEvent['type']]: (keyof Extract<ChatEvent, { type: Type }>)[] } = {
  chat: ['version'],
  segment: ['options', 'system', 'tools', 'definitions', 'told'],
  user: ['text'],
  'tools-offered': ['definitions'],
  note: ['text'],
  request: [],
  assistant: ['content'],
  usage: ['usage'],
  call: ['id', 'tool'],
  decision: ['id'],
  'call-started': ['id'],
  'call-finished': ['id', 'outcome', 'content'],
  notice: ['level', 'text'],
};

/** `n` counts up through the log; `at` is in milliseconds since 1970. */
export type Logged = ChatEvent & { n: number; at: number };

/** The start of a request, frozen. Signed thinking and the prompt cache both depend on it never changing. */
export interface Segment {
  options: SegmentOptions;
  system: string;
  tools: BetaToolUnion[];
  /** The catalogue's tools among them, as the catalogue had them. */
  definitions: ToolDefinition[];
  /** What `system` says on topics that notes keep up to date. */
  told: Record<string, string>;
  /** The chat so far as text, in place of the earlier segments' messages. */
  recap?: string;
  /** The images and documents of a message that had no reply yet, which text cannot stand in for. */
  media?: StoredContent[];
  /** It was opened because events before it are missing. */
  mendsGap?: true;
}

/** Changing any of these opens a new segment. */
export interface SegmentOptions {
  dialect: 'claude' | 'plain';
  thinking: boolean;
  search: SearchMode;
  serverTools: readonly ServerTool[];
  advisorModel?: string;
  /** How Claude gets the computer, if it is on: as Anthropic's toolset, or spelled out as one tool. */
  computer?: 'toolset' | 'tool';
}

export type SearchMode = 'local' | 'anthropic-bm25' | 'anthropic-regex' | 'off';
export type ServerTool = 'web_search' | 'web_fetch' | 'code_execution' | 'advisor';

export interface CallResult {
  content: (StoredContent | { type: 'tool_reference'; tool_name: string })[];
  /** Definitions that the content gives or refers to. They are resent as they are, even if their server goes. */
  loaded?: ToolDefinition[];
}
