import {
  ProtocolError,
  type CreateMessageRequestParams,
  type CreateMessageResult,
  type ElicitRequestParams,
  type ElicitResult,
  type ListRootsResult,
} from '@modelcontextprotocol/client';
import type { Caller } from './caller';
import { toContent } from './content';
import type { Deadline } from './deadline';
import type { RegistryHost } from './host';
import { openPage } from './pages';

/** A request of ours that is under way. Its signal aborts when it ends in any way. */
export interface Pending extends Caller {
  readonly deadline: Deadline;
}

const REFUSED = -1;
const MOST_OPEN_QUESTIONS = 10;

/** Answers what a server asks of its client. */
export class ServerRequests {
  readonly pending = new Set<Pending>();
  #open = 0;

  constructor(
    private readonly server: string,
    private readonly host: Pick<RegistryHost, 'roots' | 'openUrl'>,
  ) {}

  roots(): ListRootsResult {
    return { roots: this.host.roots() };
  }

  async elicit(params: ElicitRequestParams, withdrawn: AbortSignal): Promise<ElicitResult> {
    const asked = { server: this.server, message: params.message };
    const result = await this.#inChat(withdrawn, async ({ chat, signal }): Promise<ElicitResult | undefined> => {
      if (params.mode === 'url') {
        const opened = await openPage(this.host, { ...asked, url: params.url }, { chat, signal });
        return opened ? { action: 'accept' } : undefined;
      }
      const answer = await chat.ask({ kind: 'form', ...asked, schema: params.requestedSchema }, signal);
      return answer.accepted
        ? { action: 'accept', content: (answer.values ?? {}) as ElicitResult['content'] }
        : undefined;
    });
    return result ?? { action: 'decline' };
  }

  async sample(params: CreateMessageRequestParams, withdrawn: AbortSignal): Promise<CreateMessageResult> {
    const { server } = this;
    const messages = params.messages.map(({ role, content }) => ({
      role,
      content: [content].flat().flatMap((block) => toContent(server, block)),
    }));
    const request = { server, system: params.systemPrompt, messages, maxTokens: params.maxTokens };
    const sample = await this.#inChat(withdrawn, ({ chat, signal }) => chat.sample(request, signal));
    if (!sample) throw new ProtocolError(REFUSED, 'The user did not allow this sampling request.');
    const { text, model, cutShort } = sample;
    return {
      role: 'assistant',
      content: { type: 'text', text },
      model,
      stopReason: cutShort ? 'maxTokens' : 'endTurn',
    };
  }

  /** A question does not say which request it belongs to, so it goes to the latest one's chat and all of them wait. */
  async #inChat<T>(
    withdrawn: AbortSignal,
    ask: (caller: Required<Pick<Caller, 'chat' | 'signal'>>) => Promise<T>,
  ): Promise<T | undefined> {
    const chat = [...this.pending].findLast((request) => request.chat)?.chat;
    if (!chat) return undefined;
    if (this.#open >= MOST_OPEN_QUESTIONS)
      throw new ProtocolError(REFUSED, `At most ${MOST_OPEN_QUESTIONS} questions may wait for the user at once.`);
    const waiting = [...this.pending].filter((request) => request.chat?.id === chat.id);
    const abandoned = new AbortController();
    for (const { signal } of waiting)
      signal.addEventListener('abort', () => waiting.every((other) => other.signal.aborted) && abandoned.abort());
    this.#open++;
    const answer = ask({ chat, signal: AbortSignal.any([withdrawn, abandoned.signal]) }).finally(() => this.#open--);
    await Promise.all(waiting.map(({ deadline }) => deadline.pausedFor(() => answer)));
    return answer;
  }
}
