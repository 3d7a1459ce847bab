import type { ServerRegistry } from '../../mcp/registry';
import type { Setup } from '../../protocol/updates';
import type { Redactor } from '../../text/redactor';
import type { Catalogue } from '../../tools/catalogue';
import { displayName } from '../../tools/names';
import type { Account } from '../account';
import { agentSettings } from '../settings';

export interface SetupSources {
  account: Account;
  registry: ServerRegistry;
  catalogue: Catalogue;
  redactor: Redactor;
}

export async function describeSetup({ account, registry, catalogue, redactor }: SetupSources): Promise<Setup> {
  const key = await account.keySource();
  const failed = registry.servers.flatMap(({ entry, state }) =>
    state.name === 'failed' ? { subject: `${entry.name} failed`, text: redactor.mask(state.reason) } : [],
  );
  const untrusted = registry.held
    .filter(({ hold }) => hold === 'needs trust')
    .map(({ entry }) => ({
      subject: `${entry.name} is not started`,
      text: 'This workspace defines it, and is not trusted.',
    }));
  const setAside = catalogue.setAside.map(({ tool, reason }) => ({
    subject: `${displayName(tool)} is set aside`,
    text: reason,
  }));
  return {
    key,
    model: agentSettings().model,
    servers: registry.servers.map(({ entry, state, tools }) => ({
      name: entry.name,
      state: state.name,
      tools: tools.length,
    })),
    consents: registry.consentRequests,
    problems: [...failed, ...untrusted, ...setAside],
  };
}
