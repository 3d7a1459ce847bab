import type { BetaMessage, BetaUsage } from '@anthropic-ai/sdk/resources/beta/messages';
import type { Claude } from '../claude/client';
import { costOf } from '../claude/cost';
import type { Request } from '../claude/request';
import type { Conversation } from '../conversation/conversation';
import type { Live } from './live';

/** A request that is no part of the chat's history, but is part of its cost. */
export async function askAside(
  { claude, conversation, live }: { claude: Claude; conversation: Conversation; live: Live },
  request: Request,
  signal: AbortSignal,
): Promise<{ text: string; message: BetaMessage }> {
  const { model } = request;
  const billed = (usage: BetaUsage) =>
    conversation.append({ type: 'usage', model, usage, dollars: costOf(model, usage) });
  try {
    const { message } = await claude.reply(
      request,
      { delta() {}, billed, retrying: (status) => live.setStatus(status) },
      signal,
    );
    return { message, text: message.content.map((block) => (block.type === 'text' ? block.text : '')).join('') };
  } finally {
    live.setStatus(undefined);
  }
}
