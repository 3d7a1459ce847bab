import * as vscode from 'vscode';
import type { ServerRegistry } from '../../mcp/registry';
import { INSPECTOR_INTENTS, type InspectorHandlers, type Selection } from '../../protocol/inspector';
import { answerMessage } from '../../protocol/intents';
import { catalogueName } from '../../tools/names';
import { Inspector } from '../../workbench/inspector';
import type { Core } from '../feature';
import { loadPage } from '../page';
import type { Item } from '../servers/items';

/** A line of the Servers view, or a server or tool by name. */
export type Target = Item | { server?: string; tool?: string };

/** The inspector's editor tab, of which there is at most one. */
export class InspectorTab {
  #open: { panel: vscode.WebviewPanel; inspector: Inspector } | undefined;
  #closed: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly core: Core,
    private readonly registry: ServerRegistry,
  ) {}

  open(target?: Target, column?: vscode.ViewColumn): void {
    this.#open?.panel.reveal(column);
    this.#open ??= this.#create(column ?? vscode.ViewColumn.Active);
    if (target) this.#open.inspector.select(selectionOf(target));
  }

  refresh(): void {
    this.#open?.inspector.refresh();
  }

  close(): Promise<unknown> {
    this.#open?.panel.dispose();
    return this.#closed;
  }

  #create(column: vscode.ViewColumn) {
    const { extensionUri } = this.core.context;
    const options = { retainContextWhenHidden: true, enableFindWidget: true };
    const panel = vscode.window.createWebviewPanel('patchbay.inspector', 'Inspector', column, options);
    const { webview } = panel;
    const post = (message: object) => void webview.postMessage([message]);
    const inspector = new Inspector({ ...this.core, registry: this.registry }, post);
    const handlers: InspectorHandlers = {
      ...inspector.handlers,
      copy: ({ text }) => vscode.env.clipboard.writeText(text),
      restart: ({ server }) => vscode.commands.executeCommand('patchbay.restartServer', server),
      showLog: ({ server }) => vscode.commands.executeCommand('patchbay.showServerLog', server),
    };
    webview.onDidReceiveMessage(async (message: unknown) => {
      const reply = await answerMessage(message, INSPECTOR_INTENTS, handlers);
      if (reply) post(reply);
    });
    panel.onDidDispose(() => {
      this.#open = undefined;
      this.#closed = inspector.dispose();
    });
    panel.iconPath = vscode.Uri.joinPath(extensionUri, 'media', 'icon.png');
    loadPage(webview, extensionUri, 'inspector');
    return { panel, inspector };
  }
}

function selectionOf(target: Target): Selection {
  const server = 'row' in target ? target.row.entry.name : target.server;
  return { server, name: target.tool && catalogueName({ server, name: target.tool }) };
}
