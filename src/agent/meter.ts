import type { Conversation } from '../conversation/conversation';
import type { Meter } from '../protocol/meter';
import { estimateTokens } from '../text/count';
import type { Catalogue } from '../tools/catalogue';
import { isHosted } from './segments';

export function readMeter({ usage, history }: Conversation, { entries }: Catalogue): Meter {
  const { contextTokens, windowTokens, cachedTokens, promptTokens } = usage;
  const estimated = [...usage.parts.values()].reduce((sum, tokens) => sum + tokens, 0);
  const hosted = history.segment && isHosted(history.segment.options);
  const unloaded = entries.filter(
    ({ name }) => !history.isLoaded(name) || (hosted && history.found.has(name) && !history.referenced.has(name)),
  );
  return {
    contextTokens,
    windowTokens,
    parts: [...usage.parts].map(([name, tokens]) => ({
      name,
      tokens: Math.round((tokens * contextTokens) / estimated),
    })),
    savedTokens: estimateTokens({ length: unloaded.reduce((sum, { size }) => sum + size, 0) }),
    cacheHits: promptTokens && cachedTokens / promptTokens,
    dollars: usage.hasUnknownPrice ? undefined : usage.knownDollars,
  };
}
