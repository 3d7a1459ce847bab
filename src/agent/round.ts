import { dialectOf } from '../claude/dialects';
import type { Conversation } from '../conversation/conversation';
import type { CallResult } from '../conversation/events';
import type { Preview, StoredContent } from '../protocol/items';
import type { ApprovalRequest, Call, Caller, Decision, Outcome } from '../tools/dispatch';
import { ResultShaper } from '../tools/results/shaper';
import { storeView } from '../tools/results/view';
import type { ChatScope, ToolResult } from '../tools/tool';
import type { Live } from './live';
import type { Services } from './services';

/** The calls of one reply, as the chat sees them: it puts their questions to the user and their fate in the log. */
export class Round implements Caller {
  readonly #shaper: ResultShaper;
  readonly #undecided = new Set<() => Promise<unknown>>();

  constructor(
    readonly chat: ChatScope,
    protected readonly conversation: Conversation,
    protected readonly live: Live,
    protected readonly services: Services,
    readonly signal: AbortSignal,
  ) {
    this.#shaper = new ResultShaper(conversation, services);
  }

  received({ name, ...call }: Call): void {
    const tool = this.services.catalogue.get(name, call.origin)?.tool;
    this.conversation.append({
      type: 'call',
      ...call,
      turn: this.chat.turn,
      server: tool?.server,
      tool: tool?.name ?? name,
    });
  }

  async approve({ call, proposal, preview, verdict }: ApprovalRequest): Promise<Decision> {
    const { tool, input } = proposal;
    const { reason, change } = verdict;
    const offers = verdict.offers.map(({ label, detail }) => ({ label, detail }));
    // A grant made on another card may cover this call too.
    const covered = new AbortController();
    const judgeAgain = async () => (await this.services.policy.judge(proposal)).action === 'allow' && covered.abort();
    this.#undecided.add(judgeAgain);
    const answer = await this.live.ask(
      {
        kind: 'approval',
        callId: call.id,
        origin: call.origin,
        server: tool.server,
        tool: tool.name,
        input,
        preview,
        reason,
        change,
        offers,
      },
      AbortSignal.any([this.signal, covered.signal]),
    );
    this.#undecided.delete(judgeAgain);
    this.signal.throwIfAborted();
    if (covered.signal.aborted) return { allowed: true, reason: (await this.services.policy.judge(proposal)).reason };
    if (!answer.accepted) {
      const why = this.mask(answer.reason?.trim() ?? '');
      return { allowed: false, reason: why ? `The user denied it, saying: ${why}` : 'The user denied it.' };
    }
    const offer = verdict.offers[answer.offer ?? -1];
    offer?.accept();
    if (offer) for (const judge of this.#undecided) void judge();
    return { allowed: true, reason: offer?.detail ?? 'You allowed it once' };
  }

  decided({ id }: Call, decision: Decision): void {
    this.conversation.append({ type: 'decision', id, ...decision });
  }

  starting({ id }: Call, preview?: Preview): void {
    this.conversation.append({ type: 'call-started', id, preview });
  }

  progress({ id }: Call, text: string): void {
    this.live.emit('update', { type: 'progress', callId: id, text: this.mask(text) });
  }

  mask(text: string): string {
    return this.services.redactor.mask(text);
  }

  async finished({ id, name, parent, origin }: Call, outcome: Outcome, result: ToolResult): Promise<void> {
    // Claude sees only its own calls, so others take nothing from the round's budget.
    const unseen = parent !== undefined || origin !== undefined;
    const shaper = unseen ? new ResultShaper(this.conversation, this.services) : this.#shaper;
    const tool = this.services.catalogue.get(name)?.tool;
    const content = await shaper.shape(result, tool?.resultLimit);
    const { note, ...answer } = result.load && !unseen ? this.#load(result.load, content) : { content, note: '' };
    if (answer.content.length === 0)
      answer.content = [{ type: 'text', text: 'The tool succeeded and returned nothing.' }];
    this.conversation.append({
      type: 'call-finished',
      id,
      outcome,
      ...answer,
      view: origin ? undefined : storeView(tool, result, this.conversation.blobs, this.services.redactor),
      ...(unseen ? { inner: true } : { keepAs: result.keepAs }),
    });
    if (note) this.conversation.append({ type: 'note', text: note });
  }

  /** A definition goes into the context once in a segment. */
  #load(names: readonly string[], content: StoredContent[]): CallResult & { note?: string } {
    const { history } = this.conversation;
    const known = names.filter((name) => history.isLoaded(name));
    const loaded = names.flatMap((name) =>
      known.includes(name) ? [] : (this.services.catalogue.get(name)?.definition ?? []),
    );
    const lines = content.flatMap((block) => (block.type === 'text' ? block.text : []));
    if (known.length > 0) lines.unshift(`Already loaded: ${known.join(', ')}.`);
    const text = lines.join('\n');
    if (loaded.length === 0) return { content: text ? [{ type: 'text', text }] : [] };
    return { ...dialectOf(history.segment!.options).deliver(loaded, text), loaded };
  }
}
