import { dialectOf } from '../claude/dialects';
import { hasComputerToolset, type Model } from '../claude/models';
import { HOSTED_SEARCH_LIMITS, serverTools } from '../claude/server-tools';
import type { Segment, SegmentOptions } from '../conversation/events';
import type { History } from '../conversation/history';
import type { Catalogue } from '../tools/catalogue';
import { directory, serverSummary } from '../tools/directory';
import { systemPrompt } from './prompt';
import type { AgentSettings } from './services';

export const isHosted = ({ search }: Pick<SegmentOptions, 'search'>) => search.startsWith('anthropic');

/** The settings, as far as the model, the endpoint and the catalogue allow. `compromises` tell the user where they do not. */
export function segmentOptions(settings: AgentSettings, model: Model, catalogue: Catalogue) {
  const plain = settings.dialect === 'plain';
  const compromises: string[] = [];
  const options: SegmentOptions = {
    dialect: plain || !model.deferredTools ? 'plain' : 'claude',
    thinking: model.adaptiveThinking,
    search: settings.toolSearch,
    serverTools: plain ? [] : settings.serverTools,
  };
  if (options.serverTools.includes('advisor')) options.advisorModel = settings.advisorModel;
  if (catalogue.get('computer')?.tool.provider.scope === 'builtin')
    options.computer = options.dialect === 'claude' && hasComputerToolset(model) ? 'toolset' : 'tool';
  if (plain && settings.serverTools.length > 0)
    compromises.push("The plain API dialect has none of Anthropic's server-side tools.");

  const obstacle =
    isHosted(options) && (options.dialect === 'plain' ? 'is not available here' : pastHostedLimits(catalogue));
  if (obstacle) {
    options.search = 'local';
    compromises.push(`Anthropic's tool search ${obstacle}, so this chat uses Patchbay's own.`);
  }
  return { options, compromises };
}

function pastHostedLimits({ entries }: Catalogue): string | undefined {
  const characters = entries.reduce((sum, { size }) => sum + size, 0);
  const past = entries.length > HOSTED_SEARCH_LIMITS.tools || characters > HOSTED_SEARCH_LIMITS.characters;
  return past ? 'takes at most 10,000 tools or 4 MB of definitions' : undefined;
}

/** A segment that starts with the core tools, `preloaded`, and those that `history` has in use. */
export function newSegment(
  options: SegmentOptions,
  catalogue: Catalogue,
  history: History,
  preloaded: readonly string[],
): Segment {
  const dialect = dialectOf(options);
  const kept = new Set([...preloaded, ...toolsInUse(history)]);
  const loaded = catalogue.entries
    .filter(({ name, tool }) => options.search === 'off' || tool.alwaysLoad || kept.has(name))
    .filter(({ name }) => name !== 'search_tools' || options.search === 'local');
  const definitions = loaded.map(({ definition }) => definition);
  return {
    options,
    system: systemPrompt(options.search, dialect, directory(catalogue)),
    tools: [...serverTools(options), ...dialect.start(definitions, options)],
    definitions,
    told: { servers: serverSummary(catalogue) },
  };
}

/** Outside our own search every tool is on offer, so only a call shows that one is wanted. */
function toolsInUse({ segment, found, messages }: History): string[] {
  if (segment?.options.search === 'local') return [...segment.definitions, ...found.values()].map(({ name }) => name);
  return messages.flatMap(({ content }) => content.flatMap((block) => (block.type === 'tool_use' ? block.name : [])));
}
