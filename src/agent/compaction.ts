import type { Claude } from '../claude/client';
import { ApiFailure } from '../claude/failure';
import type { Model } from '../claude/models';
import { buildRequest, oneOffRequest, type Request } from '../claude/request';
import type { Conversation } from '../conversation/conversation';
import { renderAsText } from '../conversation/recap';
import { head, tail } from '../text/clip';
import { estimateTokens } from '../text/count';
import { askAside } from './aside';
import type { Live } from './live';

const WINDOW_SHARE = 0.7;
const SUMMARY_TOKENS = 16_000;
/** Characters for each token of the window, for a first and a second try. Dense text has about one. */
const REDUCED_SIZES = [1.5, 0.4];

const INSTRUCTION = `Stop here and call no tool. Write a summary that replaces this chat in your context, so that you can carry on from it alone. Keep what the user asked for and ruled out, in their words; decisions and their reasons; the files, names, ids and result handles that still matter; what is done, what failed, and the next step. Mark what came from a tool result as such.`;

/** The rest of the window is room for a round of results and the reply. Pending results are counted. */
export function isDue({ usage, history }: Conversation, model: Model, compactAt: number): boolean {
  const threshold = Math.min(compactAt, model.contextTokens * WINDOW_SHARE);
  // Where tools or a message alone fill the context, a summary would free nothing and be due again at once.
  const freed =
    (usage.parts.get('Messages') ?? 0) + (usage.parts.get('Results') ?? 0) - estimateTokens(history.unsentText);
  return (
    usage.contextTokens >= threshold && freed >= threshold / 4 && history.messages.length > 0 && !history.awaitsServer
  );
}

/** Claude's summary of the segment so far. It changes nothing in the chat, so a failure loses nothing. */
export async function summarise(
  parts: { claude: Claude; conversation: Conversation; live: Live },
  model: Model,
  takesSegment: boolean,
  signal: AbortSignal,
): Promise<string> {
  for (const request of attempts(parts.conversation, model, takesSegment)) {
    parts.live.setStatus('Compacting the chat…');
    try {
      const { text, message } = await askAside(parts, request, signal);
      if (message.stop_reason === 'end_turn' && text.trim()) return text;
    } catch (error) {
      if (!(error instanceof ApiFailure && error.flaw)) throw error;
    }
  }
  throw new ApiFailure('The chat could not be compacted: Claude gave no summary. It is unchanged.', 'retry');
}

/** First the chat's own request, which is nearly all cached. If the model cannot take that, a copy as text, cut to fit. */
function* attempts(conversation: Conversation, model: Model, takesSegment: boolean): Generator<Request> {
  const { history, usage } = conversation;
  if (takesSegment && !history.awaitsServer && usage.contextTokens < model.contextTokens) {
    const postscript = [...history.results, { type: 'text' as const, text: INSTRUCTION }];
    yield buildRequest(conversation, model, { postscript });
  }
  const whole = renderAsText(history);
  for (const size of REDUCED_SIZES.map((ratio) => ratio * model.contextTokens)) {
    const text = whole.length <= size ? whole : `${head(whole, size * 0.3)}\n[…]\n${tail(whole, size * 0.7)}`;
    const content = [{ type: 'text' as const, text: `${text}\n\n${INSTRUCTION}` }];
    yield oneOffRequest(
      model,
      { messages: [{ role: 'user', content }], maxTokens: SUMMARY_TOKENS },
      conversation.blobs,
    );
  }
}
