import type { StoredView } from '../../protocol/items';
import type { Blobs } from '../../storage/blobs';
import type { Redactor } from '../../text/redactor';
import type { Tool, ToolResult } from '../tool';

export const LARGEST_VIEW_DATA = 10_000_000;

/** Keeps what a tool's app needs to show this result, now or in a reopened chat. */
export function storeView(
  tool: Tool | undefined,
  { raw }: ToolResult,
  blobs: Blobs,
  redactor: Redactor,
): StoredView | undefined {
  if (!tool?.view || !raw) return undefined;
  const json = maskedJson(raw, redactor);
  return { provider: tool.provider.id, blob: json === undefined ? undefined : blobs.put(Buffer.from(json)) };
}

/** Undefined if it is too long or too deep to give to an app. */
export function maskedJson(value: unknown, redactor: Redactor): string | undefined {
  try {
    const json = JSON.stringify(value, (_, part: unknown) => (typeof part === 'string' ? redactor.mask(part) : part));
    return json.length <= LARGEST_VIEW_DATA ? json : undefined;
  } catch {
    return undefined;
  }
}
