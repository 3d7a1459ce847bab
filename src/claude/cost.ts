import type { BetaUsage } from '@anthropic-ai/sdk/resources/beta/messages';
import { promptTokens } from '../conversation/usage';
import { describeModel } from './models';

const WRITE_5_MINUTES = 1.25;
const WRITE_1_HOUR = 2;
const WEB_SEARCH_DOLLARS = 0.01;

/** An estimate in dollars, or undefined for a model whose price is unknown. */
export function costOf(model: string, usage: BetaUsage): number | undefined {
  const { price } = describeModel(model);
  if (!price) return undefined;
  const forAnHour = usage.cache_creation?.ephemeral_1h_input_tokens ?? 0;
  const briefly = (usage.cache_creation_input_tokens ?? forAnHour) - forAnHour;
  const perMillion =
    price.input * (usage.input_tokens + briefly * WRITE_5_MINUTES + forAnHour * WRITE_1_HOUR) +
    price.cacheRead * (usage.cache_read_input_tokens ?? 0) +
    price.output * usage.output_tokens;
  const longPrompt = model.includes('haiku-5-5') && promptTokens(usage) > 100_000 ? 5 : 1;
  return (perMillion * longPrompt) / 1e6 + (usage.server_tool_use?.web_search_requests ?? 0) * WEB_SEARCH_DOLLARS;
}
