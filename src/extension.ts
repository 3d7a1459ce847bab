import * as vscode from 'vscode';
import { Chats } from './agent/chats';
import { ConversationStore } from './conversation/store';
import { Account } from './editor/account';
import { chatCommands } from './editor/commands';
import { Panel } from './editor/panel/panel';
import { agentSettings, permissionRules, serverEntries } from './editor/settings';
import { workspaceStorage } from './editor/storage';
import { ServerRegistry } from './mcp/registry';
import { Consent } from './permissions/consent';
import { Policy } from './permissions/policy';
import { Redactor } from './text/redactor';
import { calculate } from './tools/builtin/calculate';
import { currentDate } from './tools/builtin/current-date';
import { searchTools } from './tools/builtin/search-tools';
import { Catalogue } from './tools/catalogue';

/** What other extensions get. */
export interface PatchbayApi {
  searchTools(query: string, limit?: number): Promise<{ server: string | undefined; name: string }[]>;
}

const SEARCH_PATIENCE_MS = 15_000;

let shutDown: (() => Promise<unknown>) | undefined;

export function activate(context: vscode.ExtensionContext): PatchbayApi {
  const storage = workspaceStorage(context);
  const redactor = new Redactor();
  const account = new Account(context.secrets, redactor);
  const registry = new ServerRegistry({
    consent: new Consent(storage),
    env: process.env,
    isTrusted: () => vscode.workspace.isTrusted,
  });

  const catalogue = new Catalogue();
  const builtins = [searchTools(catalogue), currentDate, calculate];
  catalogue.add({ tools: () => builtins });
  catalogue.add(registry);

  const chats = new Chats(new ConversationStore(storage), {
    catalogue,
    redactor,
    policy: new Policy(permissionRules, storage),
    claude: () => account.claude(),
    settings: agentSettings,
    surroundings: async () => ({ date: `Today is ${new Date().toDateString()}.` }),
  });

  const panel = new Panel(context.extensionUri, chats, { account, registry, catalogue, redactor });
  const showSetup = () => void panel.showSetup();
  const applySettings = () => registry.update(serverEntries());
  registry.on('change', showSetup);
  catalogue.on('setAside', showSetup);
  applySettings();

  context.subscriptions.push(
    vscode.window.registerWebviewViewProvider('patchbay.chat', panel, {
      webviewOptions: { retainContextWhenHidden: true },
    }),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('patchbay') && applySettings()),
    vscode.workspace.onDidChangeWorkspaceFolders(applySettings),
    vscode.workspace.onDidGrantWorkspaceTrust(applySettings),
    context.secrets.onDidChange(showSetup),
    chatCommands(chats, account, registry),
  );
  shutDown = () => Promise.all([chats.dispose(), registry.dispose()]);

  return {
    async searchTools(query, limit = 5) {
      await catalogue.settled(SEARCH_PATIENCE_MS);
      return catalogue.search(query, limit).map(({ tool }) => ({ server: tool.server, name: tool.name }));
    },
  };
}

export async function deactivate(): Promise<void> {
  await shutDown?.();
}
