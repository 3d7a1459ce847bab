import type { BetaContentBlock } from '@anthropic-ai/sdk/resources/beta/messages';
import { withoutTags } from '../text/tags';
import type { History, UserBlock } from './history';

const quoted = (text: string) => withoutTags(text, 'user', 'assistant', 'call', 'tool-result');

/** The segment so far as plain text without thinking, which any model takes in either dialect. */
export function renderAsText(history: History): string {
  if (history.messages.length === 0) return history.segment?.recap ?? '';
  const messages = [...history.messages, { role: 'user', content: history.results }];
  return messages
    .map(({ role, content }) => ({ role, text: content.flatMap(renderBlock).join('\n') }))
    .filter(({ text }) => text)
    .map(({ role, text }) => `<${role}>\n${text}\n</${role}>`)
    .join('\n');
}

function renderBlock(block: BetaContentBlock | UserBlock | { type: 'tool_reference'; tool_name: string }): string[] {
  switch (block.type) {
    case 'text':
      return [quoted(block.text)];
    case 'tool_use':
    case 'server_tool_use':
      return [`<call tool="${block.name}">${quoted(JSON.stringify(block.input))}</call>`];
    case 'tool_result':
      return [
        `<tool-result${block.is_error ? ' failed' : ''}>`,
        ...block.content.flatMap(renderBlock),
        '</tool-result>',
      ];
    case 'tool_reference':
      return [`Loaded ${block.tool_name}.`];
    case 'image':
    case 'document':
      return [`[${block.type} left out]`];
    default:
      return [];
  }
}
