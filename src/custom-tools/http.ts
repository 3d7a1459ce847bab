import { MIMEType } from 'node:util';
import { describeError } from '../text/errors';
import { textResult, ToolError, type Content, type ToolResult } from '../tools/tool';
import type { HttpRequest } from './request';

const LARGEST_ANSWER_MB = 20;
const MOST_REDIRECTS = 5;

/** Sends a request. A status that is not a success is an error result, with what the server said. */
export async function send(filled: HttpRequest, signal: AbortSignal): Promise<ToolResult> {
  const request = { ...filled, url: addressOf(filled), headers: headersOf(filled) };
  try {
    const response = await withinOrigin(request, signal);
    const content = decode(await bytesOf(response), response.headers.get('content-type'));
    const status = `HTTP ${response.status} ${response.statusText}`.trim();
    if (response.ok) return content ? { content: [content] } : textResult(status);
    const location = response.headers.get('location');
    const text = location ? `${status}, to ${location}, which was not followed.` : status;
    return { content: [{ type: 'text', text }, ...(content ? [content] : [])], isError: true };
  } catch (error) {
    throw new ToolError(
      `The request to ${request.url.origin} failed: ${describeError(signal.aborted ? signal.reason : error)}`,
      request.method === 'GET' ? 'later' : 'check-first',
    );
  }
}

function addressOf({ url }: HttpRequest): URL {
  const address = URL.parse(url);
  if (address && /^https?:$/.test(address.protocol) && !address.username && !address.password) return address;
  throw new ToolError('The tool\'s "url" must come to an http or https address with no password in it.', 'never');
}

function headersOf({ headers, body }: HttpRequest): Headers {
  const all = new Headers(body === undefined ? {} : { 'content-type': 'application/json' });
  for (const [name, value] of Object.entries(headers)) {
    try {
      all.set(name, value);
    } catch {
      // Not the error's own message, which quotes the value.
      throw new ToolError(`This call was not run: the header "${name}" would hold a character that HTTP forbids.`);
    }
  }
  return all;
}

/** A redirect to another origin would take the entry's secrets along. */
async function withinOrigin(
  { url, ...request }: Omit<HttpRequest, 'url' | 'headers'> & { url: URL; headers: Headers },
  signal: AbortSignal,
  redirects = 0,
): Promise<Response> {
  const response = await fetch(url, { ...request, signal, redirect: 'manual' });
  const location = response.headers.get('location');
  const next = location ? URL.parse(location, url.href) : null;
  const repeats = request.method === 'GET' ? [301, 302, 303, 307, 308] : [307, 308];
  if (next?.origin !== url.origin || !repeats.includes(response.status) || redirects === MOST_REDIRECTS)
    return response;
  await response.body?.cancel();
  return withinOrigin({ ...request, url: next }, signal, redirects + 1);
}

async function bytesOf({ body }: Response): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    if ((size += chunk.length) > LARGEST_ANSWER_MB * 2 ** 20)
      throw new Error(`Its answer is larger than ${LARGEST_ANSWER_MB} MB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function decode(data: Buffer, contentType: string | null): Content | undefined {
  if (data.length === 0) return undefined;
  if (/^image\/(png|jpeg|gif|webp)/i.test(contentType ?? '')) return { type: 'image', data };
  if (/^application\/pdf/i.test(contentType ?? '')) return { type: 'document', data };
  const text = decoderFor(contentType).decode(data);
  return { type: 'text', text: text.includes('\0') ? `[${data.length} bytes that are not text]` : text };
}

/** A label that nobody knows is no reason to lose the answer. */
function decoderFor(contentType: string | null) {
  try {
    return new TextDecoder(new MIMEType(contentType!).params.get('charset') ?? undefined);
  } catch {
    return new TextDecoder();
  }
}
