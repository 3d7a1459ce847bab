import { setMaxListeners } from 'node:events';
import { ApiFailure } from '../claude/failure';
import type { Conversation } from '../conversation/conversation';
import type { ChatSnapshot } from '../protocol/updates';
import { describeError } from '../text/errors';
import { INTERRUPTED, NEVER_RAN } from '../tools/dispatch';
import { Live } from './live';
import { Round } from './round';
import type { Services } from './services';
import { Turn, type Ending } from './turn';

const LONGEST_MESSAGE = 1_000_000;

/** A conversation and its running turn, if it has one. */
export class Chat {
  readonly live = new Live();
  #turn: { controller: AbortController; ended: Promise<void> } | undefined;

  constructor(
    readonly conversation: Conversation,
    private readonly services: Services,
  ) {
    conversation.on('item', (index, item) => this.live.emit('update', { type: 'item', index, item }));
  }

  get snapshot(): ChatSnapshot {
    const { id, transcript } = this.conversation;
    return { id, items: transcript.items, streaming: this.live.streaming, activity: this.live.activity };
  }

  /** Resolves when no turn is running. */
  get idle(): Promise<void> {
    return this.#turn?.ended ?? Promise.resolve();
  }

  /** Once this resolves the message is stored. During a turn it reaches Claude with the next request. */
  async send(text: string): Promise<void> {
    if (!text.trim()) throw new Error('The message is empty.');
    if (text.length > LONGEST_MESSAGE) throw new Error('The message is over 1,000,000 characters long.');
    await this.#readyToWrite();
    this.conversation.append({ type: 'user', text: this.services.redactor.mask(text) });
    this.#start();
  }

  /** Goes on after a pause, an error or a reply that was cut short. */
  async resume(): Promise<void> {
    await this.#readyToWrite();
    if (this.#turn) return;
    if (!this.conversation.history.awaitsReply)
      this.conversation.append({ type: 'note', text: 'The user asks you to continue.' });
    this.#start();
  }

  async stop(): Promise<void> {
    this.#turn?.controller.abort();
    await this.idle;
  }

  async #readyToWrite(): Promise<void> {
    if (this.#turn?.controller.signal.aborted) await this.idle;
    if (!this.#turn) this.conversation.catchUp();
  }

  #start(): void {
    if (this.#turn) return;
    const controller = new AbortController();
    // Every parallel call listens for Stop.
    setMaxListeners(0, controller.signal);
    this.live.setRunning(true);
    this.#turn = { controller, ended: this.#run(controller) };
  }

  async #run(controller: AbortController): Promise<void> {
    const { signal } = controller;
    const ending = await this.#closeOpenCalls(signal)
      .then(() => new Turn(this.conversation, this.live, this.services, signal).run())
      .catch((error: unknown): Ending => {
        if (signal.aborted) return { level: 'info', text: 'Stopped.' };
        const fix = error instanceof ApiFailure ? error.fix : 'retry';
        return { level: 'error', text: this.services.redactor.mask(describeError(error)), fix };
      });
    // Ends whatever a failed turn left waiting.
    if (ending) controller.abort();
    this.#turn = undefined;
    this.live.setRunning(false);
    if (ending) this.#report(ending);
  }

  /** A crash or a reload leaves calls without a result. They get one here, and are never run again unasked. */
  async #closeOpenCalls(signal: AbortSignal): Promise<void> {
    const round = new Round(this.conversation, this.live, this.services, signal);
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
