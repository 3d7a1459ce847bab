import type { BetaContentBlock, BetaMessage } from '@anthropic-ai/sdk/resources/beta/messages';

/** A finished stream. */
export interface Reply {
  message: BetaMessage;
  /** Ids of calls whose arguments did not arrive as complete JSON. The SDK would parse those without complaint. */
  cutCalls: Set<string>;
}

/** The reply's content as received, less what the API would refuse to take back. */
export function storableContent({ content, stop_reason }: BetaMessage): BetaContentBlock[] {
  const goesOn = stop_reason === 'tool_use' || stop_reason === 'pause_turn';
  const answered = new Set(content.flatMap((block) => ('tool_use_id' in block ? block.tool_use_id : [])));
  const kept = content.filter((block) => {
    if (block.type === 'text') return block.text.trim() !== '';
    if (block.type === 'thinking') return Boolean(block.signature);
    return block.type !== 'server_tool_use' || goesOn || answered.has(block.id);
  });
  return kept.slice(0, kept.findLastIndex(({ type }) => type !== 'thinking' && type !== 'redacted_thinking') + 1);
}
