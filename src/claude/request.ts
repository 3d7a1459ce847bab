import type {
  BetaContentBlockParam,
  BetaMessageParam,
  MessageCreateParamsBase,
} from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { Conversation } from '../conversation/conversation';
import type { Message, ResultBlock, UserBlock } from '../conversation/history';
import type { Blobs } from '../storage/blobs';
import { dialectOf } from './dialects';
import type { Model } from './models';

export type Request = MessageCreateParamsBase;

const LONGEST_REPLY = 64_000;
const CACHE_MARK = { cache_control: { type: 'ephemeral' } } as const;

/** Each message is turned into its wire form, files included, only once. */
const wireForms = new WeakMap<Message, BetaMessageParam>();

/**
 * The next request of a conversation. It has three cache marks: after the tools, which all chats share; after `system`;
 * and at the end, for the next step.
 */
export function buildRequest({ history, blobs }: Conversation, model: Model): Request {
  const { options, system, tools } = history.segment!;
  const messages = history.messages.map((message) => {
    if (!wireForms.has(message)) wireForms.set(message, toWire(message, blobs));
    return wireForms.get(message)!;
  });
  return {
    model: model.id,
    max_tokens: Math.min(model.outputTokens, LONGEST_REPLY),
    ...(options.thinking && { thinking: { type: 'adaptive', display: 'summarized' } }),
    tools: [...markLast(tools), ...dialectOf(options).append([...history.found.values()])],
    system: [{ type: 'text', text: system, ...CACHE_MARK }],
    messages: markLastUserMessage(messages),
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
