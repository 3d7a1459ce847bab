import type { Chat } from '../agent/chat';
import type { CallItem, StoredView } from '../protocol/items';
import { count } from '../text/count';
import type { Redactor } from '../text/redactor';
import type { Catalogue } from '../tools/catalogue';
import { catalogueName } from '../tools/names';
import { LARGEST_VIEW_DATA, maskedJson } from '../tools/results/view';
import { isJsonObject, type JsonObject, type ToolView } from '../tools/tool';
import { declaredNetwork, type Network } from './network';

export type ViewedCall = CallItem & { server: string; view: StoredView };

export interface Page {
  html: string;
  network: Network;
}

const HTML = /^text\/html\s*;\s*profile="?mcp-app"?$/i;
const tooLarge = (what: string) => new Error(`${what} is over ${count(LARGEST_VIEW_DATA, 'character')} long.`);

/** The app of one call: its page, its data, and all that it can ask of its server. */
export class App {
  constructor(
    readonly chat: Chat,
    readonly call: ViewedCall,
    private readonly services: { catalogue: Catalogue; redactor: Redactor },
  ) {}

  /** The call's result, as its server sent it. */
  result(): JsonObject {
    const { blob } = this.call.view;
    if (blob === undefined) throw tooLarge('The result');
    const stored = this.chat.conversation.blobs.get(blob);
    if (!stored) throw new Error('The result is no longer stored. Call the tool again.');
    return JSON.parse(stored.toString()) as JsonObject;
  }

  async page(signal: AbortSignal): Promise<Page> {
    const { uri, meta } = this.#view();
    const contents = await this.readResource(uri, signal);
    const page = contents.find(({ mimeType }) => typeof mimeType === 'string' && HTML.test(mimeType));
    if (!page) throw new Error(`${uri} is not of the type text/html;profile=mcp-app.`);
    const html = typeof page.text === 'string' ? page.text : Buffer.from(page.blob as string, 'base64').toString();
    const ui = [page._meta, meta].filter(isJsonObject).map(({ ui }) => ui);
    return { html: html.replace(/^\uFEFF/, ''), network: declaredNetwork(ui.find(isJsonObject)?.csp) };
  }

  /** Only the app's own files, since no approval covers this. */
  async readResource(uri: string, signal: AbortSignal): Promise<JsonObject[]> {
    if (!uri.startsWith('ui://')) throw new Error('An app can read only ui:// resources.');
    const contents = await this.#view().read(uri, this.chat.scope, signal);
    if (JSON.stringify(contents).length > LARGEST_VIEW_DATA) throw tooLarge(uri);
    return contents;
  }

  async callTool(tool: string, input: JsonObject, signal: AbortSignal): Promise<JsonObject> {
    const { id, server, view } = this.call;
    const name = catalogueName({ server, name: tool });
    const owner = this.services.catalogue.get(name, 'app')?.tool.provider.id;
    if (owner !== undefined && owner !== view.provider) throw new Error('An app can call only its own server.');
    const { result } = await this.chat.call({ name, input, origin: 'app', parent: id }, signal);
    const json = maskedJson(result.raw ?? { content: result.content, isError: true }, this.services.redactor);
    if (json === undefined) throw tooLarge('The result');
    return JSON.parse(json) as JsonObject;
  }

  #view(): ToolView {
    const { server, tool: name, view } = this.call;
    const tool = this.services.catalogue.get(catalogueName({ server, name }))?.tool;
    if (tool?.view && tool.provider.id === view.provider) return tool.view;
    throw new Error(`The server that made this result is off or has changed, or ${name} no longer has an app.`);
  }
}

export function hasApp(call: CallItem | undefined): call is ViewedCall {
  return call?.view !== undefined;
}
