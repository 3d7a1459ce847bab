import { dialectOf } from '../claude/dialects';
import type { Conversation } from '../conversation/conversation';
import type { CallResult } from '../conversation/events';
import type { Preview, StoredContent } from '../protocol/items';
import type { ApprovalRequest, Call, Caller, Decision, Outcome } from '../tools/dispatch';
import { ResultShaper } from '../tools/results';
import type { ChatScope, ToolResult } from '../tools/tool';
import type { Live } from './live';
import type { Services } from './services';

/** The calls of one reply, as the chat sees them: it puts their questions to the user and their fate in the log. */
export class Round implements Caller {
  readonly #shaper: ResultShaper;

  constructor(
    readonly chat: ChatScope,
    private readonly conversation: Conversation,
    private readonly live: Live,
    private readonly services: Services,
    readonly signal: AbortSignal,
  ) {
    this.#shaper = new ResultShaper(conversation.blobs, services.redactor);
  }

  received({ id, parent, name, input }: Call): void {
    const tool = this.services.catalogue.get(name)?.tool;
    this.conversation.append({
      type: 'call',
      id,
      parent,
      turn: this.chat.turn,
      server: tool?.server,
      tool: tool?.name ?? name,
      input,
    });
  }

  async approve({ call, proposal: { tool, input }, preview, verdict }: ApprovalRequest): Promise<Decision> {
    const { reason, change } = verdict;
    const offers = verdict.offers.map(({ label, detail }) => ({ label, detail }));
    const answer = await this.live.ask(
      {
        kind: 'approval',
        callId: call.id,
        server: tool.server,
        tool: tool.name,
        input,
        preview,
        reason,
        change,
        offers,
      },
      this.signal,
    );
    this.signal.throwIfAborted();
    if (!answer.accepted) {
      const why = this.services.redactor.mask(answer.reason?.trim() ?? '');
      return { allowed: false, reason: why ? `The user denied it, saying: ${why}` : 'The user denied it.' };
    }
    const offer = verdict.offers[answer.offer ?? -1];
    offer?.accept();
    return { allowed: true, reason: offer?.detail ?? 'You allowed it once' };
  }

  decided({ id }: Call, decision: Decision): void {
    this.conversation.append({ type: 'decision', id, ...decision });
  }

  starting({ id }: Call, preview?: Preview): void {
    this.conversation.append({ type: 'call-started', id, preview });
  }

  progress({ id }: Call, text: string): void {
    this.live.emit('update', { type: 'progress', callId: id, text: this.services.redactor.mask(text) });
  }

  async finished({ id, parent }: Call, outcome: Outcome, result: ToolResult): Promise<void> {
    const content = await this.#shaper.shape(result);
    const { note, ...answer } = result.load && !parent ? this.#load(result.load, content) : { content, note: '' };
    if (answer.content.length === 0)
      answer.content = [{ type: 'text', text: 'The tool succeeded and returned nothing.' }];
    this.conversation.append({
      type: 'call-finished',
      id,
      outcome,
      ...answer,
      keepAs: result.keepAs,
      ...(parent && { inner: true }),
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
