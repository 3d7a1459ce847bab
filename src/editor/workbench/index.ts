import { registerCommands } from '../commands';
import type { Core, Feature } from '../feature';
import { complain } from '../notices';
import type { Roster } from '../servers/roster';
import { DefinitionDiagnostics } from './diagnostics';
import type { InspectorTab, Target } from './inspector-tab';

/** Help for those who write tools. */
export function workbench(core: Core, roster: Roster): Feature {
  let tab: InspectorTab | undefined;
  const inspector = async () => {
    const { InspectorTab } = await import('./inspector-tab');
    return (tab ??= new InspectorTab(core, roster.registry));
  };
  core.context.subscriptions.push(
    new DefinitionDiagnostics(),
    core.changes.event(() => tab?.refresh()),
    registerCommands({
      openInspector: async (target?: Target) => (await inspector()).open(target),
      async extendClaude() {
        const { extendClaude } = await import('./extend');
        await extendClaude({ core, roster, tab: await inspector() }).catch(complain);
      },
    }),
  );
  return { shutDown: async () => tab?.close() };
}
