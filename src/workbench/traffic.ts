import { looksSecret } from '../config/secrets';
import type { Overheard } from '../mcp/traffic';
import type { TrafficLine } from '../protocol/inspector';
import { clip } from '../text/clip';
import { MASK, type Redactor } from '../text/redactor';
import { isJsonObject } from '../tools/tool';

const MESSAGES_KEPT = 500;
const LONGEST = { method: 100, string: 4_000, message: 100_000 };
/** Named like secrets, and needed to follow an exchange. */
const NOT_SECRET = /^(key|(progress|page|nextPage)Token)$/;

interface Kept {
  server: string;
  rpcId: unknown;
  line: TrafficLine;
  json: string;
}

/** The latest JSON-RPC messages of all servers. Secrets are masked before a message is kept. */
export class Traffic {
  #kept: Kept[] = [];
  #lastId = 0;

  constructor(private readonly redactor: Redactor) {}

  add(overheard: Overheard): void {
    const { server, direction, message } = overheard;
    const line = { id: ++this.#lastId, time: Date.now(), direction, ...this.#describe(overheard) };
    const rpcId = 'id' in message ? message.id : undefined;
    if (this.#kept.push({ server, rpcId, line, json: this.#masked(message) }) > MESSAGES_KEPT) this.#kept.shift();
  }

  linesOf(server: string): TrafficLine[] {
    return this.#kept.filter((kept) => kept.server === server).map(({ line }) => line);
  }

  message(id: number): string | undefined {
    return this.#kept.find(({ line }) => line.id === id)?.json;
  }

  clear(server: string): void {
    this.#kept = this.#kept.filter((kept) => kept.server !== server);
  }

  #describe({ server, direction, message }: Overheard): Pick<TrafficLine, 'method' | 'kind' | 'milliseconds'> {
    if ('method' in message) {
      const method = clip(this.redactor.mask(message.method), LONGEST.method);
      return { method, kind: 'id' in message ? 'request' : 'notification' };
    }
    const request = this.#kept.findLast(
      ({ line, ...kept }) =>
        kept.server === server && kept.rpcId === message.id && line.kind === 'request' && line.direction !== direction,
    )?.line;
    const kind = 'error' in message ? 'error' : 'result';
    return { kind, method: request?.method ?? '', milliseconds: request && Date.now() - request.time };
  }

  /** Each string is masked by itself, since JSON would escape a secret's quotes and backslashes out of recognition. */
  #masked(message: object): string {
    const mask = (key: string, value: unknown) => {
      if (isJsonObject(value))
        return Object.fromEntries(Object.entries(value).map(([name, item]) => [this.redactor.mask(name), item]));
      if (typeof value !== 'string') return value;
      const text = clip(this.redactor.mask(value), LONGEST.string);
      return looksSecret(NOT_SECRET.test(key) ? '' : key, text) ? MASK : text;
    };
    try {
      return clip(this.redactor.mask(JSON.stringify(message, mask)), LONGEST.message);
    } catch {
      return 'This message is nested too deeply to show.';
    }
  }
}
