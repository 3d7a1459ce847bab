import type { Claude } from '../claude/client';
import { ApiFailure } from '../claude/failure';
import type { Effort, Model } from '../claude/models';
import { buildRequest, oneOffRequest, type Request } from '../claude/request';
import type { Conversation } from '../conversation/conversation';
import type { Segment } from '../conversation/events';
import { renderAsText } from '../conversation/recap';
import { head, tail } from '../text/clip';
import { estimateTokens } from '../text/count';
import { askAside } from './aside';
import type { Live } from './live';

const WINDOW_SHARE = 0.7;
const SUMMARY_TOKENS = 16_000;
/** Characters for each token of the window, try by try. Dense text has about one, and a gateway's window may be smaller than is known. */
const REDUCED_SIZES = [1.5, 0.4, 0.1];
const GROWTH_BEFORE_RETRY = 1.25;

/** The size that a segment has to reach before a summary is tried again. */
const postponed = new WeakMap<Segment, number>();

const INSTRUCTION = `Stop here and call no tool. Write a summary that replaces this chat in your context, so that you can carry on from it alone. Keep what the user asked for and ruled out, in their words; decisions and their reasons; the files, names, ids and result handles that still matter; what is done, what failed, and the next step. Mark what came from a tool result as such.`;

/** The rest of the window is room for a round of results and the reply. Pending results are counted. */
export function isDue({ usage, history }: Conversation, model: Model, compactAt: number): boolean {
  const threshold = Math.min(compactAt, model.contextTokens * WINDOW_SHARE);
  if (history.segment && usage.contextTokens < (postponed.get(history.segment) ?? 0)) return false;
  // Where tools or a message alone fill the context, a summary would free nothing and be due again at once.
  const freed =
    (usage.parts.get('Messages') ?? 0) + (usage.parts.get('Results') ?? 0) - estimateTokens(history.unsentText);
  return (
    usage.contextTokens >= threshold && freed >= threshold / 4 && history.messages.length > 0 && !history.awaitsServer
  );
}

export function postpone({ usage, history }: Conversation): void {
  postponed.set(history.segment!, usage.contextTokens * GROWTH_BEFORE_RETRY);
}

interface Target {
  model: Model;
  /** The chat's own, since another would miss the cache. */
  effort?: Effort;
  takesSegment: boolean;
}

/** Claude's summary of the segment so far, if it gives one. It changes nothing in the chat, so a failure loses nothing. */
export async function summarise(
  parts: { claude: Claude; conversation: Conversation; live: Live },
  target: Target,
  signal: AbortSignal,
): Promise<string | undefined> {
  for (const request of attempts(parts.conversation, target)) {
    parts.live.setStatus('Compacting the chat…');
    try {
      const { text, message } = await askAside(parts, request, signal);
      if (message.stop_reason === 'end_turn' && text.trim()) return text;
    } catch (error) {
      if (!(error instanceof ApiFailure && error.flaw)) throw error;
    }
  }
  return undefined;
}

/** First the chat's own request, which is nearly all cached. If the model cannot take that, a copy as text, cut to fit. */
function* attempts(conversation: Conversation, { model, effort, takesSegment }: Target): Generator<Request> {
  const { history, usage } = conversation;
  if (takesSegment && !history.awaitsServer && usage.contextTokens < model.contextTokens) {
    const postscript = [...history.results, { type: 'text' as const, text: INSTRUCTION }];
    yield buildRequest(conversation, model, { effort, postscript });
  }
  const whole = renderAsText(history);
  for (const size of new Set(REDUCED_SIZES.map((ratio) => Math.min(whole.length, ratio * model.contextTokens)))) {
    const text = whole.length <= size ? whole : `${head(whole, size * 0.3)}\n[…]\n${tail(whole, size * 0.7)}`;
    const content = [{ type: 'text' as const, text: `${text}\n\n${INSTRUCTION}` }];
    yield oneOffRequest(
      model,
      { messages: [{ role: 'user', content }], maxTokens: SUMMARY_TOKENS },
      conversation.blobs,
    );
  }
}
