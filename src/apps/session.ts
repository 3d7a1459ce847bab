import type {
  CallToolResult,
  ContentBlock,
  JSONRPCMessage,
  ReadResourceResult,
  Transport,
} from '@modelcontextprotocol/client';
import { AppBridge, type McpUiHostContext } from '@modelcontextprotocol/ext-apps/app-bridge';
import type { Look, Wish } from '../protocol/apps';
import { Rate } from '../protocol/rate';
import { count } from '../text/count';
import type { JsonObject } from '../tools/tool';
import type { App } from './app';

const REQUESTS = { atOnce: 8, aMinute: 120 };
const LONGEST = { link: 2_000, message: 10_000 };

/** Where an app is on show. */
export interface Stage {
  send(json: string): void;
  /** Shows the wish to the user, and carries it out if they accept. */
  offer(wish: Wish, signal: AbortSignal): Promise<boolean>;
}

/** The MCP Apps protocol, spoken with one running page. */
export class Session {
  readonly #bridge: AppBridge;
  readonly #transport: Transport;
  readonly #rate = new Rate(REQUESTS.aMinute, 60_000);
  #underWay = 0;

  constructor(app: App, stage: Stage, look: Look, version: string) {
    const result = app.result() as CallToolResult;
    // Given a client, the bridge would pass calls straight to the server.
    const bridge = new AppBridge(
      null,
      { name: 'patchbay', title: 'Patchbay', version },
      { serverTools: {}, serverResources: {}, openLinks: {}, message: { text: {} } },
      { hostContext: hostContext(look) },
    );
    bridge.oninitialized = () => {
      void bridge.sendToolInput({ arguments: app.call.input as JsonObject });
      void bridge.sendToolResult(result);
    };
    bridge.oncalltool = ({ name, arguments: input = {} }, { mcpReq }) =>
      this.#withinLimits(() => app.callTool(name, input, mcpReq.signal) as Promise<CallToolResult>);
    bridge.onreadresource = ({ uri }, { mcpReq }) =>
      this.#withinLimits(async () => ({ contents: await app.readResource(uri, mcpReq.signal) }) as ReadResourceResult);
    bridge.onopenlink = async ({ url }, { mcpReq }) => ({ isError: !(await stage.offer(link(url), mcpReq.signal)) });
    bridge.onmessage = async ({ content }, { mcpReq }) => ({
      isError: !(await stage.offer(message(content), mcpReq.signal)),
    });
    this.#bridge = bridge;
    this.#transport = {
      start: async () => {},
      send: async (sent) => stage.send(JSON.stringify(sent)),
      close: async () => this.#transport.onclose?.(),
    };
    void bridge.connect(this.#transport);
  }

  /** The bridge validates each message, and passes over what is not JSON-RPC. */
  receive(json: string): void {
    this.#transport.onmessage?.(JSON.parse(json) as JSONRPCMessage);
  }

  restyle(look: Look): void {
    this.#bridge.setHostContext(hostContext(look));
  }

  /** Stops the app's calls, and withdraws its cards and wishes. */
  close(): void {
    void this.#bridge.close();
  }

  async #withinLimits<T>(request: () => Promise<T>): Promise<T> {
    const { atOnce, aMinute } = REQUESTS;
    if (this.#underWay === atOnce) throw new Error(`An app can have ${atOnce} requests under way at once.`);
    if (!this.#rate.admits()) throw new Error(`An app can make ${aMinute} requests a minute.`);
    this.#underWay++;
    return request().finally(() => this.#underWay--);
  }
}

function hostContext(look: Look): McpUiHostContext {
  const { locale, timeZone } = Intl.DateTimeFormat().resolvedOptions();
  return { ...(look as McpUiHostContext), locale, timeZone, displayMode: 'inline', availableDisplayModes: ['inline'] };
}

function link(address: string): Wish {
  const url = URL.parse(address);
  // A user name can pose as the host.
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw new Error('An app can open only http and https links, without a user name.');
  return withinLength('link', url.href);
}

function message(content: ContentBlock[]): Wish {
  const texts = content.flatMap((block) => (block.type === 'text' ? block.text : []));
  if (texts.length < content.length || !texts.join('').trim()) throw new Error('A message from an app must be text.');
  return withinLength('message', texts.join('\n'));
}

function withinLength(kind: keyof typeof LONGEST, text: string): Wish {
  if (text.length > LONGEST[kind]) throw new Error(`The ${kind} is over ${count(LONGEST[kind], 'character')} long.`);
  return { kind, text };
}
