import type { BetaToolChoice } from '@anthropic-ai/sdk/resources/beta/messages';
import type { Conversation } from '../conversation/conversation';
import type { ToolChoice } from '../protocol/items';

/** What to send as `tool_choice`. The API cannot force a call from a model that thinks, so that one is asked in words. */
export function chooseTools(conversation: Conversation, choice: ToolChoice): BetaToolChoice | undefined {
  if (choice === 'auto') return undefined;
  if (choice === 'none') return { type: 'none' };
  const { options, tools } = conversation.history.segment!;
  if (!options.thinking) {
    if (choice === 'any') return { type: 'any' };
    if (tools.some((tool) => 'name' in tool && tool.name === choice.tool)) return { type: 'tool', name: choice.tool };
  }
  const wanted = choice === 'any' ? 'a tool' : choice.tool;
  conversation.append({
    type: 'note',
    text: `The user wants you to begin by calling ${wanted}. Load it first if need be.`,
  });
  conversation.append({
    type: 'notice',
    level: 'info',
    text: `This call cannot be forced, so Claude was asked in words to call ${wanted}.`,
  });
  return undefined;
}
