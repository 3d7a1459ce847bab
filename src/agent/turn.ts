import type { BetaMessage, BetaToolUnion } from '@anthropic-ai/sdk/resources/beta/messages';
import { costOf } from '../claude/cost';
import { dialectOf } from '../claude/dialects';
import { ApiFailure, type Flaw } from '../claude/failure';
import { storableContent, type Reply } from '../claude/reply';
import { buildRequest } from '../claude/request';
import type { Conversation } from '../conversation/conversation';
import type { NoticeItem, ToolChoice } from '../protocol/items';
import { count, estimateTokens } from '../text/count';
import { Dispatcher, NEVER_RAN, type Call } from '../tools/dispatch';
import { displayName, ToolError, type ChatScope } from '../tools/tool';
import { untilAborted } from '../waiting/until-aborted';
import { isDue, postpone, summarise } from './compaction';
import { Context } from './context';
import { Limits } from './limits';
import type { Live } from './live';
import { Round } from './round';
import type { Services } from './services';
import { chooseTools } from './tool-choice';

/** Why a turn ended, if it was not with Claude's answer. */
export type Ending = Omit<NoticeItem, 'kind'>;

const CUT_OFF = new ToolError('Your reply was cut off, so this call was not run. Make it again, in smaller parts.');

const NO_SUMMARY = 'The chat could not be compacted: Claude gave no summary. It is unchanged.';

/** The loop: request, reply, tool calls, and again, until Claude has answered all that the user said. */
export class Turn {
  readonly #context: Context;
  readonly #limits: Limits;
  readonly #repaired = new Set<string>();
  /** For the next request only, since a call forced on every step would never end. */
  toolChoice: ToolChoice = 'auto';

  constructor(
    private readonly scope: ChatScope,
    private readonly conversation: Conversation,
    private readonly live: Live,
    private readonly services: Services,
    private readonly signal: AbortSignal,
  ) {
    this.#context = new Context(conversation, services);
    this.#limits = new Limits(conversation.usage);
  }

  async run(): Promise<Ending | undefined> {
    const { history } = this.conversation;
    // A stopped turn can leave a call open on Anthropic's side, and the API takes no words until it is answered.
    if (history.awaitsServer && history.hasUnsentWords) this.#context.reopen();
    for (;;) {
      const limit = this.#limits.reached(this.services.settings());
      if (limit) return { level: 'info', text: limit, fix: 'continue' };
      const next = await this.#follow(await this.#request());
      this.signal.throwIfAborted();
      if (typeof next === 'object') return next;
      if (next === 'answered' && !history.hasUnsentWords) return undefined;
    }
  }

  /** Replaces the chat so far with a summary. This happens only between whole rounds. */
  async compact(): Promise<undefined> {
    if (!(await this.#tryToCompact())) throw new ApiFailure(NO_SUMMARY, 'retry');
  }

  async #tryToCompact(): Promise<boolean> {
    const { conversation, live } = this;
    if (conversation.history.messages.length === 0) throw new Error('There is nothing to compact yet.');
    const { claude, model } = await this.#connect();
    const before = count(conversation.usage.contextTokens, 'token');
    const target = { model, effort: this.services.settings().effort, takesSegment: this.#context.suits(model) };
    const summary = await summarise({ claude, conversation, live }, target, this.signal);
    if (summary === undefined) return false;
    this.#context.reopen({ summary });
    conversation.append({ type: 'notice', level: 'info', text: `Compacted ${before} of context into a summary.` });
    return true;
  }

  async #connect() {
    const claude = await this.services.claude();
    return { claude, model: await untilAborted(claude.model(this.services.settings().model), this.signal) };
  }

  async #request(): Promise<Reply> {
    const { conversation, live, signal } = this;
    const { effort, compactAt } = this.services.settings();
    const { claude, model } = await this.#connect();
    if (estimateTokens(conversation.history.unsentText) > model.contextTokens) {
      const advice = 'Edit it, or choose a model with a larger one.';
      throw new ApiFailure(`The message does not fit the window of ${model.id}. ${advice}`, 'choose-model');
    }
    if (isDue(conversation, model, compactAt) && !(await this.#tryToCompact())) {
      postpone(conversation);
      conversation.append({ type: 'notice', level: 'info', text: NO_SUMMARY });
    }
    await this.#context.update(model);
    signal.throwIfAborted();
    const toolChoice = chooseTools(conversation, conversation.history.noTools ? 'none' : this.toolChoice);
    this.toolChoice = 'auto';
    conversation.append({ type: 'request' });
    this.#limits.countStep();
    const request = buildRequest(conversation, model, { effort, toolChoice });
    try {
      return await claude.reply(
        request,
        {
          delta: (block, kind, text) => live.stream(block, kind, text),
          billed: (usage) => {
            const dollars = costOf(model.id, usage);
            conversation.append({ type: 'usage', model: model.id, usage, dollars, windowTokens: model.contextTokens });
          },
          retrying: (status) => {
            live.endStream();
            live.setStatus(this.services.redactor.mask(status));
          },
        },
        signal,
      );
    } catch (error) {
      if (signal.aborted) this.#keepStreamedText();
      if (
        error instanceof ApiFailure &&
        error.flaw &&
        (await this.#repair(error.flaw, error.message, request.tools ?? []))
      ) {
        return await this.#request();
      }
      throw error;
    } finally {
      live.endStream();
      live.setStatus(undefined);
    }
  }

  /** Does what the reply's stop reason calls for. */
  async #follow({ message, cutCalls }: Reply): Promise<Ending | 'answered' | 'again'> {
    const reason = message.stop_reason;
    if (reason === 'refusal' || reason === 'schema_enforcement_failed') return discarded(message);
    const calls = this.#store(message);
    const round = new Round(this.scope, this.conversation, this.live, this.services, this.signal);
    const closeAll = async (error: ToolError) => {
      for (const call of calls) round.received(call);
      await Promise.all(calls.map((call) => round.finished(call, 'error', error.result)));
      this.#limits.countRound(calls, [error.result]);
    };

    switch (reason) {
      case 'end_turn':
      case 'stop_sequence':
      case 'tool_use':
      case 'pause_turn':
      case 'compaction':
        if (cutCalls.size > 0) await closeAll(CUT_OFF);
        else if (calls.length > 0) {
          const { catalogue, policy } = this.services;
          this.#limits.countRound(calls, await new Dispatcher(catalogue, policy, round).dispatch(calls));
        }
        if (calls.length > 0 || reason === 'pause_turn' || reason === 'compaction') return 'again';
        if (storableContent(message).length > 0) return 'answered';
        return { level: 'info', text: 'Claude ended its turn without a reply.', fix: 'continue' };
      case 'max_tokens':
        await closeAll(CUT_OFF);
        if (message.incomplete_content?.some(({ type }) => type === 'incomplete_tool_use')) {
          this.conversation.append({ type: 'note', text: `You began a tool call. ${CUT_OFF.message}` });
          return 'again';
        }
        return calls.length > 0
          ? 'again'
          : { level: 'info', text: 'The reply reached its length limit.', fix: 'continue' };
      case 'model_context_window_exceeded':
        await closeAll(CUT_OFF);
        await this.compact();
        return { level: 'info', text: "The reply was cut off by the model's context window.", fix: 'continue' };
      default:
        await closeAll(NEVER_RAN);
        return { level: 'error', text: `The reply ended early (${reason ?? 'no reason given'}).`, fix: 'continue' };
    }
  }

  #store(message: BetaMessage): Call[] {
    const content = storableContent(message);
    if (content.length > 0)
      this.conversation.append({ type: 'assistant', content, container: message.container ?? undefined });
    const dialect = dialectOf(this.conversation.history.segment!.options);
    return content.flatMap((block) => (block.type === 'tool_use' ? { id: block.id, ...dialect.target(block) } : []));
  }

  /** What the user has read stays in the chat. Unfinished thinking and calls cannot be sent back. */
  #keepStreamedText(): void {
    const text = this.live.streaming.flatMap((item) => (item.kind === 'text' ? item.text : [])).join('');
    if (!text.trim()) return;
    this.conversation.append({ type: 'assistant', content: [{ type: 'text', text, citations: null }] });
    // The result of an open call went with the stream, and text after such a call cannot be resumed.
    if (this.conversation.history.awaitsServer) this.#context.reopen();
  }

  /** Each flaw gets one try in a turn. */
  async #repair(flaw: Flaw, complaint: string, tools: BetaToolUnion[]): Promise<boolean> {
    const { catalogue } = this.services;
    const entry =
      flaw.kind === 'tool' ? catalogue.get((tools[flaw.index] as { name?: string })?.name ?? '') : undefined;
    const subject = entry?.name ?? flaw.kind;
    const hopeless = flaw.kind === 'media' && !JSON.stringify(this.conversation.history.messages).includes('"blob":');
    if (hopeless || this.#repaired.has(subject)) return false;
    this.#repaired.add(subject);
    if (entry && entry.tool.provider.scope !== 'builtin') {
      catalogue.putAside(entry, complaint);
      this.conversation.append({
        type: 'notice',
        level: 'info',
        text: `${displayName(entry.tool)} was set aside. ${complaint}`,
      });
    }
    if (flaw.kind === 'media')
      this.conversation.append({
        type: 'notice',
        level: 'info',
        text: `Images and documents were taken out of the context. ${complaint}`,
      });
    if (flaw.kind === 'too-long') await this.compact();
    else this.#context.reopen({ withoutMedia: flaw.kind === 'media' });
    return true;
  }
}

function discarded({ stop_reason: reason, stop_details: details }: BetaMessage): Ending {
  if (reason === 'schema_enforcement_failed') {
    return { level: 'error', text: "The reply did not fit a tool's strict schema, so nothing was run.", fix: 'retry' };
  }
  const why = details?.type === 'refusal' ? [details.category, details.explanation].filter(Boolean).join(': ') : '';
  return {
    level: 'error',
    text: `Claude declined to continue${why && ` (${why})`}. Nothing was run.`,
    fix: 'new-chat',
  };
}
