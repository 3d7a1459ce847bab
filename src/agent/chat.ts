import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { ApiFailure } from '../claude/failure';
import type { Conversation } from '../conversation/conversation';
import type { StoredAttachment, ToolChoice } from '../protocol/items';
import type { Meter } from '../protocol/meter';
import type { ChatSnapshot } from '../protocol/updates';
import { count } from '../text/count';
import { describeError } from '../text/errors';
import { INTERRUPTED, NEVER_RAN } from '../tools/dispatch';
import { ResultShaper } from '../tools/results/shaper';
import type { ChatScope, Content } from '../tools/tool';
import { Live } from './live';
import { readMeter } from './meter';
import { OutsideRound, type OutsideCall, type OutsideResult } from './outside-round';
import { Round } from './round';
import { sample } from './sampling';
import type { Services } from './services';
import { Turn, type Ending } from './turn';

const LONGEST_MESSAGE = 1_000_000;

/** A file, selection, image, resource, prompt or skill that goes with a message. */
export interface Attachment extends Omit<StoredAttachment, 'content'> {
  content: readonly Content[];
}

/** A conversation and its running turn, if it has one. */
export class Chat {
  readonly live = new Live();
  readonly scope: ChatScope & { turn: string };
  readonly #closing = new AbortController();
  readonly #outsideCalls = new Set<Promise<unknown>>();
  #holds = 0;
  #running: { turn: Turn; controller: AbortController; ended: Promise<void> } | undefined;

  constructor(
    readonly conversation: Conversation,
    private readonly services: Services,
  ) {
    const { live } = this;
    conversation.on('item', (index, item) => live.emit('update', { type: 'item', index, item }));
    this.scope = {
      id: conversation.id,
      folder: conversation.folder,
      turn: '',
      closed: this.#closing.signal,
      keepOpenUntil: (done) => {
        this.#holds++;
        void done.finally(() => this.#holds--);
      },
      ask: (question, signal) => live.ask(question, signal),
      sample: (request, signal) => sample({ conversation, live, services }, request, signal),
    };
  }

  get snapshot(): ChatSnapshot {
    const { id, transcript } = this.conversation;
    return { id, items: transcript.items, streaming: this.live.streaming, activity: this.live.activity };
  }

  get meter(): Meter {
    return readMeter(this.conversation, this.services.catalogue);
  }

  /** Whether closing the chat would cut something short. */
  get isBusy(): boolean {
    return this.#running !== undefined || this.#holds > 0;
  }

  /** Resolves when no turn is running. */
  get idle(): Promise<void> {
    return this.#running?.ended ?? Promise.resolve();
  }

  /** Once this resolves the message is stored. During a turn it reaches Claude with the next request. */
  async send(
    text: string,
    { attachments = [], toolChoice = 'auto' }: { attachments?: Attachment[]; toolChoice?: ToolChoice } = {},
  ): Promise<void> {
    if (!text.trim() && attachments.length === 0) throw new Error('The message is empty.');
    const attached = attachments.flatMap(({ content }) =>
      content.map((block) => (block.type === 'text' ? block.text.length : 0)),
    );
    if (attached.reduce((sum, length) => sum + length, text.length) > LONGEST_MESSAGE) {
      throw new Error(`The message and its attachments are over ${count(LONGEST_MESSAGE, 'character')} long.`);
    }
    const stored = await Promise.all(attachments.map((attachment) => this.#store(attachment)));
    await this.#readyToWrite();
    this.conversation.append({
      type: 'user',
      text: this.services.redactor.mask(text),
      ...(stored.length > 0 && { attachments: stored }),
      ...(toolChoice === 'none' && { noTools: true }),
    });
    this.#start((turn) => turn.run()).toolChoice = toolChoice;
  }

  /** Goes on after a pause, an error or a reply that was cut short. */
  async resume(): Promise<void> {
    await this.#readyToWrite();
    if (this.#running) return;
    if (!this.conversation.history.awaitsReply)
      this.conversation.append({ type: 'note', text: 'The user asks you to continue.' });
    this.#start((turn) => turn.run());
  }

  /** Replaces the context with a summary. The transcript stays whole. */
  async compact(): Promise<void> {
    await this.#readyToWrite();
    const { history } = this.conversation;
    if (this.#running) throw new Error('Wait for the turn to end, or stop it, before compacting.');
    if (history.messages.length === 0) throw new Error('There is nothing to compact yet.');
    this.#start((turn) => turn.compact().then(() => (history.hasUnsentWords ? turn.run() : undefined)));
  }

  /** Runs a call that is not Claude's, during a turn or between turns. It is logged and shown, and Claude hears nothing. */
  call(call: OutsideCall, signal: AbortSignal): Promise<OutsideResult> {
    if (!this.#running) this.conversation.catchUp();
    const stopped = AbortSignal.any([signal, this.#closing.signal]);
    const ended = new OutsideRound(this.scope, this.conversation, this.live, this.services, stopped).dispatch(call);
    this.#outsideCalls.add(ended);
    return ended.finally(() => this.#outsideCalls.delete(ended));
  }

  async stop(): Promise<void> {
    this.#running?.controller.abort();
    await this.idle;
  }

  /** Ends the turn, and whatever tools have left running for this chat. */
  async close(): Promise<void> {
    const stopped = this.stop();
    this.#closing.abort();
    await Promise.allSettled([stopped, ...this.#outsideCalls]);
  }

  async #store({ label, content, keepAs }: Attachment): Promise<StoredAttachment> {
    const shaper = new ResultShaper(this.conversation, this.services);
    const stored = await Promise.all(content.map((block) => shaper.store(block)));
    return { label, keepAs, content: stored.filter((block) => block.type !== 'text' || block.text.trim()) };
  }

  async #readyToWrite(): Promise<void> {
    if (this.#running?.controller.signal.aborted) await this.idle;
    if (!this.#running) this.conversation.catchUp();
  }

  /** Starts a turn, unless one is running. */
  #start(work: (turn: Turn) => Promise<Ending | undefined>): Turn {
    if (this.#running) return this.#running.turn;
    const controller = new AbortController();
    // Every parallel call listens for Stop.
    setMaxListeners(0, controller.signal);
    this.scope.turn = randomUUID();
    const turn = new Turn(this.scope, this.conversation, this.live, this.services, controller.signal);
    this.live.setRunning(true);
    this.#running = { turn, controller, ended: this.#run(() => work(turn), controller) };
    return turn;
  }

  async #run(work: () => Promise<Ending | undefined>, controller: AbortController): Promise<void> {
    const { signal } = controller;
    const ending = await this.#closeOpenCalls(signal)
      .then(work)
      .catch((error: unknown): Ending => {
        if (signal.aborted) return { level: 'info', text: 'Stopped.' };
        const fix = error instanceof ApiFailure ? error.fix : 'retry';
        return { level: 'error', text: this.services.redactor.mask(describeError(error)), fix };
      });
    // Ends whatever a failed turn left waiting.
    if (ending) controller.abort();
    this.#running = undefined;
    this.live.setRunning(false);
    if (ending) this.#report(ending);
  }

  /** A crash or a reload leaves calls without a result. They get one here, and are never run again unasked. */
  async #closeOpenCalls(signal: AbortSignal): Promise<void> {
    const round = new Round(this.scope, this.conversation, this.live, this.services, signal);
    for (const { id, started } of this.conversation.history.openCalls) {
      await round.finished({ id, name: '', input: {} }, 'stopped', (started ? INTERRUPTED : NEVER_RAN).result);
    }
  }

  #report(ending: Ending): void {
    try {
      this.conversation.append({ type: 'notice', ...ending });
    } catch (error) {
      this.live.setStatus(`The chat could not be saved. ${describeError(error)}`);
    }
  }
}
