import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { count } from '../text/count';
import { isJsonObject, type Content, type ToolResult } from '../tools/tool';
import { quoteLargeIntegers } from './exact-integers';

/** A tool's result with its blocks unread, so that one of an unknown kind does not lose the others. */
export interface RawResult {
  content?: unknown;
  structuredContent?: unknown;
  isError?: unknown;
}

const label = z.nullish(z.string());
const resource = z.object({ uri: z.string(), mimeType: label, text: label, blob: label });
const block = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal(['image', 'audio']), data: z.string(), mimeType: label }),
  z.object({ type: z.literal('resource'), resource }),
  z.object({ type: z.literal('resource_link'), uri: z.string(), name: label, mimeType: label, description: label }),
]);

const ERROR_ADVICE =
  'The server reported this error. Retry only if it points to something you can change, or to a passing fault.';

const text = (value: string): Content => ({ type: 'text', text: value });

export function toToolResult(server: string, result: RawResult, warning?: string): ToolResult {
  const content = [result.content ?? []].flat().flatMap((raw) => toContent(server, raw));
  const { structuredContent: data } = result;
  const isError = result.isError === true;
  if (data !== undefined && data !== null && !content.some((part) => holds(part, data)))
    content.push(text(JSON.stringify(data)));
  if (warning) content.push(text(`[${warning}]`));
  if (isError) content.push(text(ERROR_ADVICE));
  return { content, isError };
}

export function toContent(server: string, raw: unknown): Content[] {
  if (typeof raw === 'string') return [text(raw)];
  const { data: known } = block.safeParse(raw);
  switch (known?.type) {
    case 'text':
      return [text(known.text)];
    case 'image':
      return [{ type: 'image', data: decode(known.data) }];
    case 'audio':
      return [leftOut('Audio', known.mimeType, decode(known.data))];
    case 'resource':
      return [text(`[Resource ${known.resource.uri}]`), resourceContent(known.resource)];
    case 'resource_link': {
      const about = [known.name, known.mimeType, known.description].filter(Boolean).join(', ');
      return [
        text(`[Resource link: ${about}. To read it: read_resource ${JSON.stringify({ server, uri: known.uri })}]`),
      ];
    }
    default: {
      const type = JSON.stringify(isJsonObject(raw) ? (raw.type ?? null) : typeof raw);
      return [text(`[A block of type ${type} was left out: it is malformed, or of an unknown kind.]`)];
    }
  }
}

export function resourceContent({ mimeType, text: written, blob }: z.infer<typeof resource>): Content {
  if (typeof written === 'string') return text(written);
  const data = decode(blob ?? '');
  const type = mimeType?.toLowerCase() ?? '';
  if (/^text\/|[/+](json|xml|yaml)\b/.test(type)) return text(data.toString());
  if (type.startsWith('image/')) return { type: 'image', data };
  return type.startsWith('application/pdf') ? { type: 'document', data } : leftOut('Binary data', mimeType, data);
}

/** Servers often send a data URL where bare base64 belongs. */
function decode(base64: string): Buffer {
  return Buffer.from(base64.replace(/^data:[^,]*,/, ''), 'base64');
}

function leftOut(what: string, mimeType: string | null | undefined, data: Buffer): Content {
  return text(`[${what} (${mimeType ?? 'unknown type'}, ${count(data.length, 'byte')}), which Claude cannot take.]`);
}

/** Servers repeat their data as text, and many wrap a plain value as the data's only property. */
function holds(part: Content, data: unknown): boolean {
  if (part.type !== 'text') return false;
  const values = isJsonObject(data) ? Object.values(data) : [];
  const wrapped = values.length === 1 ? values : [];
  if ([data, ...wrapped].includes(part.text)) return true;
  try {
    const written: unknown = JSON.parse(quoteLargeIntegers(part.text));
    return [data, ...wrapped].some((value) => isDeepStrictEqual(value, written));
  } catch {
    return false;
  }
}
