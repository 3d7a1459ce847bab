import type {
  BetaContentBlockParam,
  BetaMessageParam,
  BetaToolChoice,
  MessageCreateParamsBase,
} from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { Conversation } from '../conversation/conversation';
import type { Message, ResultBlock, UserBlock } from '../conversation/history';
import type { Blobs } from '../storage/blobs';
import { dialectOf } from './dialects';
import { effortFor, type Effort, type Model } from './models';
import { ADVISOR_BETA } from './server-tools';

export type Request = MessageCreateParamsBase;

const LONGEST_REPLY = 64_000;
const THINKING_ROOM = 2_048;
const CACHE_MARK = { cache_control: { type: 'ephemeral' } } as const;

/** Each message is turned into its wire form, files included, only once. */
const wireForms = new WeakMap<Message, BetaMessageParam>();

export interface RequestOptions {
  effort?: Effort;
  toolChoice?: BetaToolChoice;
  /** A last user message that is not part of the history. */
  postscript?: UserBlock[];
}

/**
 * The next request of a conversation. It has three cache marks: after the tools, which all chats share; after `system`;
 * and at the end, for the next step. That leaves one for a custom tool.
 */
export function buildRequest(
  { history, blobs }: Conversation,
  model: Model,
  { effort, toolChoice, postscript }: RequestOptions,
): Request {
  const { options, system, tools } = history.segment!;
  const { container } = history;
  const messages = [...history.messages, ...(postscript ? [{ role: 'user' as const, content: postscript }] : [])].map(
    (message) => {
      if (!wireForms.has(message)) wireForms.set(message, toWire(message, blobs));
      return wireForms.get(message)!;
    },
  );
  const marked = tools.findIndex((tool) => tool.cache_control);
  const loaded = tools.map((tool, i) =>
    tool.cache_control && i > marked ? { ...tool, cache_control: undefined } : tool,
  );
  const level = effort && effortFor(model, effort);
  const runsCode =
    options.serverTools.includes('code_execution') && container && Date.parse(container.expires_at) > Date.now();
  return {
    model: model.id,
    max_tokens: Math.min(model.outputTokens, LONGEST_REPLY),
    ...(options.thinking && { thinking: { type: 'adaptive', display: 'summarized' } }),
    ...(level && { output_config: { effort: level } }),
    ...(options.advisorModel && { betas: [ADVISOR_BETA] }),
    ...(runsCode && { container: container.id }),
    tool_choice: toolChoice,
    tools: [...markLast(loaded), ...dialectOf(options).append([...history.found.values()])],
    system: [{ type: 'text', text: system, ...CACHE_MARK }],
    messages: markLastUserMessage(messages),
  };
}

/** A request with no tools and no history. */
export function oneOffRequest(
  model: Model,
  { system, messages, maxTokens }: { system?: string; messages: Message[]; maxTokens: number },
  blobs: Blobs,
): Request {
  // Thinking counts towards the limit, and would use up a small one before the answer began.
  const room = model.adaptiveThinking ? THINKING_ROOM : 0;
  return {
    model: model.id,
    max_tokens: Math.min(model.outputTokens, maxTokens + room),
    ...(model.efforts.includes('low') && { output_config: { effort: 'low' } }),
    ...(system?.trim() && { system: system.toWellFormed() }),
    messages: messages.map((message) => toWire(message, blobs)),
  };
}

function markLast<T extends object>(blocks: readonly T[]): T[] {
  return blocks.map((block, i) => (i === blocks.length - 1 ? { ...block, ...CACHE_MARK } : block));
}

function markLastUserMessage(messages: BetaMessageParam[]): BetaMessageParam[] {
  const last = messages.findLastIndex(({ role }) => role === 'user');
  return messages.with(last, { role: 'user', content: markLast(messages[last]!.content as BetaContentBlockParam[]) });
}

function toWire(message: Message, blobs: Blobs): BetaMessageParam {
  const wireBlock = (block: UserBlock | ResultBlock['content'][number]): object => {
    if (block.type === 'tool_result') return { ...block, content: block.content.map(wireBlock) };
    if (!('blob' in block)) return block;
    const data = blobs.get(block.blob)?.toString('base64');
    if (!data) return { type: 'text', text: `[The ${block.type} is no longer stored.]` };
    return { type: block.type, source: { type: 'base64', media_type: block.mediaType, data } };
  };
  return (
    message.role === 'user' ? { role: 'user', content: message.content.map(wireBlock) } : message
  ) as BetaMessageParam;
}
