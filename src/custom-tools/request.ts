import { ConfigError } from '../config/error';
import { ToolError, type JsonObject } from '../tools/tool';
import { argumentsIn, asText, lead, type Filling, type Parameters } from './template';

/** An entry's `http`. */
export interface RequestTemplate {
  method: string;
  url: string;
  headers?: Record<string, string>;
  body?: JsonObject | unknown[];
}

export interface HttpRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: string;
}

/** The host has ended, so nothing after it can change where the request goes. */
const PAST_THE_HOST = /^(https?:\/\/[^/?#\\]+|\$\{[^{}]+\}[^/?#\\]*)[/?]/i;
const DOTS = /^(\.|%2e){1,2}$/i;

const hasBody = ({ method }: RequestTemplate) => ['POST', 'PUT', 'PATCH'].includes(method);

function partsOf(url: string): { path: string; pairs: string[] } {
  const [path = '', ...query] = url.split('#')[0]!.split('?');
  return { path, pairs: query.join('?').split('&').filter(Boolean) };
}

/** Refuses a request whose host or path structure would depend on an argument. */
export function checkRequest(request: RequestTemplate, parameters: Parameters): void {
  const refuse = (why: string) => new ConfigError(`In "http", ${why}`, 'http');
  const { url, method, body } = request;
  if (!/^(https?:\/\/\S|\$\{)/i.test(url)) throw refuse('"url" must start with http:// or https://.');
  if (argumentsIn(url).length > 0 && !PAST_THE_HOST.test(lead(url)))
    throw refuse('an argument cannot be part of the host. Put it after a / or a ?.');
  const optional = argumentsIn(partsOf(url).path).find((name) => parameters.isOptional(name));
  if (optional) throw refuse(`"${optional}" is part of the path, so it must be required or have a default.`);
  if (body && ['GET', 'HEAD'].includes(method)) throw refuse(`a ${method} request cannot have a "body".`);
}

/** The request of one call. Without a `body`, arguments that have no place go in the query, or make up the body. */
export async function fillRequest(request: RequestTemplate, filling: Filling): Promise<HttpRequest> {
  const placed = argumentsIn(request);
  const others = Object.entries(filling.values).filter(
    ([name, value]) => !placed.includes(name) && value !== undefined,
  );
  const { path, pairs } = partsOf(request.url);
  const query = await Promise.all(
    pairs.filter((pair) => filling.covers(pair)).map((pair) => filling.piece(pair, encodeURIComponent)),
  );
  if (!request.body && !hasBody(request)) query.push(...others.flatMap(asPairs));
  const body = request.body ? await filling.json(request.body) : hasBody(request) && Object.fromEntries(others);
  return {
    method: request.method,
    url: (await fillPath(path, filling)) + (query.length > 0 ? `?${query.join('&')}` : ''),
    headers: await filling.texts(request.headers),
    body: body ? JSON.stringify(body) : undefined,
  };
}

function asPairs([name, value]: [string, unknown]): string[] {
  const items = [value].flat().filter((item) => item !== null);
  return items.map((item) => [name, item].map((part) => encodeURIComponent(asText(part))).join('='));
}

async function fillPath(template: string, filling: Filling): Promise<string> {
  // A slash inside ${…} belongs to the variable.
  const segments = template.split(/\/(?![^{}]*\})/).map(async (segment) => {
    const filled = await filling.piece(segment, encodeURIComponent);
    const names = argumentsIn(segment).join('", "');
    // Some servers decode %2F before they resolve dots.
    if (names && filled.split(/%2F|%5C/i).some((step, _, { length }) => DOTS.test(step) || (!step && length === 1)))
      throw new ToolError(`This call was not run: "${names}" is part of a path, so it cannot be empty, "." or "..".`);
    return filled;
  });
  return (await Promise.all(segments)).join('/');
}
