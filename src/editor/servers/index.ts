import * as vscode from 'vscode';
import type { ServerEntry } from '../../mcp/config';
import { ServerRegistry } from '../../mcp/registry';
import { isJsonObject } from '../../tools/tool';
import { registerCommands } from '../commands';
import type { Core, Feature } from '../feature';
import { scopedSetting } from '../settings';

export function servers({ context, catalogue, consent, changes, redactor }: Core): Feature {
  const registry = new ServerRegistry({ consent, env: process.env, isTrusted: () => vscode.workspace.isTrusted });
  const update = () => registry.update(serverEntries());
  catalogue.add(registry);
  update();
  registry.on('change', () => changes.fire());
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration('patchbay.mcpServers') && update(),
    ),
    vscode.workspace.onDidChangeWorkspaceFolders(update),
    vscode.workspace.onDidGrantWorkspaceTrust(update),
    registerCommands({ refreshServers: () => registry.refresh() }),
  );
  return {
    servers: () =>
      registry.servers.map(({ entry, state, tools }) => ({ name: entry.name, state: state.name, tools: tools.length })),
    consents: () =>
      registry.consentRequests.map((request) => ({ ...request, give: () => registry.giveConsent(request.id) })),
    problems: () => [
      ...registry.servers.flatMap(({ entry, state }) =>
        state.name === 'failed' ? { subject: `${entry.name} failed`, text: redactor.mask(state.reason) } : [],
      ),
      ...registry.held
        .filter(({ hold }) => hold === 'needs trust')
        .map(({ entry }) => ({
          subject: `${entry.name} is not started`,
          text: 'This workspace defines it, and is not trusted.',
        })),
    ],
    shutDown: () => registry.dispose(),
  };
}

function serverEntries(): ServerEntry[] {
  return scopedSetting('mcpServers').flatMap(({ scope, folder, value }) =>
    Object.entries(isJsonObject(value) ? value : {}).map(([name, entry]) => ({ name, scope, folder, value: entry })),
  );
}
