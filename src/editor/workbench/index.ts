import { registerCommands } from '../commands';
import type { Core, Feature } from '../feature';
import { complain } from '../notices';
import type { Roster } from '../servers/roster';
import { DefinitionDiagnostics } from './diagnostics';
import { extendClaude } from './extend';
import { InspectorTab, type Target } from './inspector-tab';

/** Help for those who write tools. */
export function workbench(core: Core, roster: Roster): Feature {
  const tab = new InspectorTab(core, roster.registry);
  core.context.subscriptions.push(
    new DefinitionDiagnostics(),
    core.changes.event(() => tab.refresh()),
    registerCommands({
      openInspector: (target?: Target) => tab.open(target),
      extendClaude: () => extendClaude({ core, roster, tab }).catch(complain),
    }),
  );
  return { shutDown: () => tab.close() };
}
