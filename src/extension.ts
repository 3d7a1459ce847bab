import * as vscode from 'vscode';
import { Chats } from './agent/chats';
import { ConversationStore } from './conversation/store';
import { Account } from './editor/account';
import { apps } from './editor/apps';
import { computer } from './editor/computer';
import { customTools, type RegisterTool } from './editor/custom-tools';
import type { Core, Feature } from './editor/feature';
import { files } from './editor/files';
import { instructions } from './editor/instructions';
import { memory } from './editor/memory';
import { chatPanel } from './editor/panel';
import { permissions, workspacePolicy } from './editor/permissions';
import { servers } from './editor/servers';
import { agentSettings, followSettings } from './editor/settings';
import { shell } from './editor/shell';
import { skills } from './editor/skills';
import { workspaceStorage } from './editor/storage';
import { workbench } from './editor/workbench';
import { Consent } from './permissions/consent';
import { Redactor } from './text/redactor';
import { coreTools } from './tools/builtin';
import { Catalogue } from './tools/catalogue';
import { Workers } from './tools/workers/workers';

/** What other extensions get. */
export interface PatchbayApi {
  searchTools(query: string, limit?: number): Promise<{ server: string | undefined; name: string }[]>;
  registerTool: RegisterTool;
}

const SEARCH_PATIENCE_MS = 15_000;

const features: Feature[] = [];

export function activate(context: vscode.ExtensionContext): PatchbayApi {
  context.subscriptions.push(followSettings());
  const storage = workspaceStorage(context);
  const redactor = new Redactor();
  const account = new Account(context, redactor);
  const catalogue = new Catalogue();
  const policy = workspacePolicy(storage, features, catalogue);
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
    workers,
    features,
    changes,
  };
  features.push(...[permissions, files, shell, memory, instructions, skills, computer].map((feature) => feature(core)));
  const mcp = servers(core);
  // After the built-ins, so that no custom tool takes the name of one.
  const custom = customTools(core);
  features.push(mcp, custom, workbench(core, mcp.roster), chatPanel(core), apps(core));

  return {
    registerTool: custom.registerTool,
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
