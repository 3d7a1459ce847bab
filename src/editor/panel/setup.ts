import type { Setup } from '../../protocol/updates';
import { displayName } from '../../tools/names';
import type { Core } from '../feature';
import { agentSettings } from '../settings';

export async function describeSetup({ account, catalogue, features }: Core): Promise<Setup> {
  const key = await account.keySource();
  const setAside = catalogue.setAside.map(({ tool, reason }) => ({
    subject: `${displayName(tool)} is set aside`,
    text: reason,
  }));
  return {
    key,
    model: agentSettings().model,
    servers: features.flatMap((feature) => feature.servers?.() ?? []),
    consents: features.flatMap((feature) => feature.consents?.() ?? []).map(({ give: _, ...request }) => request),
    problems: [...features.flatMap((feature) => feature.problems?.() ?? []), ...setAside],
  };
}
