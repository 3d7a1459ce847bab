import * as vscode from 'vscode';
import { Chats } from './agent/chats';
import { ConversationStore } from './conversation/store';
import { Account } from './editor/account';
import type { Core, Feature } from './editor/feature';
import { chatPanel } from './editor/panel';
import { workspacePolicy } from './editor/permissions';
import { servers } from './editor/servers';
import { agentSettings } from './editor/settings';
import { workspaceStorage } from './editor/storage';
import { Consent } from './permissions/consent';
import { Redactor } from './text/redactor';
import { coreTools } from './tools/builtin';
import { Catalogue } from './tools/catalogue';
import { Workers } from './tools/workers/workers';

/** What other extensions get. */
export interface PatchbayApi {
  searchTools(query: string, limit?: number): Promise<{ server: string | undefined; name: string }[]>;
}

const SEARCH_PATIENCE_MS = 15_000;

const features: Feature[] = [];

export function activate(context: vscode.ExtensionContext): PatchbayApi {
  const storage = workspaceStorage(context);
  const redactor = new Redactor();
  const account = new Account(context.secrets, redactor);
  const policy = workspacePolicy(storage, features);
  const catalogue = new Catalogue();
  const workers = new Workers(context.asAbsolutePath('dist'));
  catalogue.add(coreTools(catalogue, workers));
  const chats = new Chats(new ConversationStore(storage), {
    catalogue,
    policy,
    redactor,
    workers,
    claude: () => account.claude(),
    settings: agentSettings,
    surroundings,
  });
  const changes = new vscode.EventEmitter<void>();
  const core: Core = {
    context,
    storage,
    account,
    catalogue,
    chats,
    consent: new Consent(storage),
    policy,
    redactor,
    features,
    changes,
  };
  features.push(servers(core), chatPanel(core));

  return {
    async searchTools(query, limit = 5) {
      await catalogue.settled(SEARCH_PATIENCE_MS);
      const found = await catalogue.search(query, limit);
      return found.map(({ tool }) => ({ server: tool.server, name: tool.name }));
    },
  };
}

async function surroundings(): Promise<Record<string, string>> {
  const topics = await Promise.all(
    features.map(async (feature) => Object.entries((await feature.surroundings?.()) ?? {})),
  );
  return { date: `Today is ${new Date().toDateString()}.`, ...Object.fromEntries(topics.flat()) };
}

export async function deactivate(): Promise<void> {
  await Promise.all(features.splice(0).map(async (feature) => feature.shutDown?.()));
}
