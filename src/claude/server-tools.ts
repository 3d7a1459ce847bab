import type { BetaToolUnion } from '@anthropic-ai/sdk/resources/beta/messages';
import type { SegmentOptions } from '../conversation/events';

export const ADVISOR_BETA = 'advisor-tool-2026-03-01';

/** The most that Anthropic's tool search takes, with room for a chat's other tools. */
export const HOSTED_SEARCH_LIMITS = { tools: 10_000, characters: 3_800_000 };

// Without this the web tools would run code on Anthropic's side, which is a switch of its own.
const DIRECT = { allowed_callers: ['direct' as const] };

/** The tools that run on Anthropic's side in a segment. We send no result for them. */
export function serverTools({ search, serverTools: switches, advisorModel }: SegmentOptions): BetaToolUnion[] {
  const tools: Record<string, BetaToolUnion> = {
    'anthropic-bm25': { type: 'tool_search_tool_bm25_20251119', name: 'tool_search_tool_bm25' },
    'anthropic-regex': { type: 'tool_search_tool_regex_20251119', name: 'tool_search_tool_regex' },
    web_search: { type: 'web_search_20260318', name: 'web_search', ...DIRECT },
    web_fetch: { type: 'web_fetch_20260318', name: 'web_fetch', citations: { enabled: true }, ...DIRECT },
    code_execution: { type: 'code_execution_20260521', name: 'code_execution' },
    advisor: { type: 'advisor_20260301', name: 'advisor', model: advisorModel ?? '' },
  };
  return [search, ...switches].flatMap((name) => tools[name] ?? []);
}
