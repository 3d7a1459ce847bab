import type { BetaContentBlock } from '@anthropic-ai/sdk/resources/beta/messages';
import type { CallItem, ReplyItem } from '../protocol/items';
import { clip } from '../text/clip';

const LONGEST_SHOWN = 20_000;

type ServerResult = Extract<BetaContentBlock, { tool_use_id: string }>;

/** Citations split one passage into several blocks. This joins them again. */
export function joinPassages(content: readonly BetaContentBlock[]): BetaContentBlock[] {
  const joined: BetaContentBlock[] = [];
  for (const block of content) {
    const last = joined.at(-1);
    if (block.type !== 'text' || last?.type !== 'text') joined.push(block);
    else
      joined.splice(-1, 1, {
        ...last,
        text: last.text + block.text,
        citations: [...(last.citations ?? []), ...(block.citations ?? [])],
      });
  }
  return joined;
}

export function replyItem(block: BetaContentBlock): ReplyItem | undefined {
  if (block.type === 'thinking' && block.thinking.trim()) return { kind: 'thinking', text: block.thinking };
  if (block.type !== 'text') return undefined;
  const cited = (block.citations ?? []).map((citation) =>
    'url' in citation
      ? { title: citation.title ?? citation.url, url: citation.url }
      : { title: ('document_title' in citation ? citation.document_title : citation.title) ?? 'Document' },
  );
  const sources = [...new Map(cited.map((source) => [source.url ?? source.title, source])).values()];
  return { kind: 'text', text: block.text, ...(sources.length > 0 && { sources }) };
}

/** The outcome of a call that ran on Anthropic's side. */
export function serverOutcome({ content }: ServerResult): Pick<CallItem, 'state' | 'result'> {
  const failed = typeof content === 'object' && 'error_code' in content;
  const text = failed ? content.error_code.replaceAll('_', ' ') : describe(content);
  return { state: failed ? 'error' : 'ok', result: [{ type: 'text', text: clip(text, LONGEST_SHOWN) }] };
}

function describe(content: ServerResult['content']): string {
  if (typeof content === 'string') return content;
  if (Array.isArray(content))
    return content.map((hit) => ('url' in hit ? `${hit.title}\n${hit.url}` : JSON.stringify(hit))).join('\n\n');
  if ('tool_references' in content)
    return content.tool_references.map(({ tool_name }) => tool_name).join('\n') || 'No match';
  if ('stdout' in content) return `${content.stdout}${content.stderr}\nExit code ${content.return_code}`.trim();
  if ('url' in content)
    return `${content.url}\n\n${content.content.source.type === 'text' ? content.content.source.data : 'PDF'}`;
  if ('text' in content) return content.text;
  return JSON.stringify(content, (key, value: unknown) => (key.startsWith('encrypted') ? undefined : value), 2);
}
