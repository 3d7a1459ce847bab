import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { ReplyItem } from '../protocol/items';
import type { Answer, Question } from '../protocol/questions';
import type { Activity, ChatUpdate } from '../protocol/updates';

/** The part of a chat that is not in its log: the reply that is arriving, and what the turn is waiting for. */
export class Live extends EventEmitter<{ update: [ChatUpdate] }> {
  streaming: ReplyItem[] = [];
  #block = -1;
  #running = false;
  #status: string | undefined;
  readonly #outsideCalls = new Set<string>();
  readonly #questions = new Map<string, { question: Question; settle: (answer: Answer) => void }>();

  get activity(): Activity {
    const questions = [...this.#questions].map(([id, { question }]) => ({ ...question, id }));
    return { running: this.#running, status: this.#status, questions, outsideCalls: [...this.#outsideCalls] };
  }

  setRunning(running: boolean): void {
    this.#running = running;
    this.#status = undefined;
    this.#publish();
  }

  setStatus(status: string | undefined): void {
    if (status === this.#status) return;
    this.#status = status;
    this.#publish();
  }

  /** Shows a call as alive for as long as `work` takes, whether or not a turn is running. */
  async whileCalling<T>(id: string, work: () => Promise<T>): Promise<T> {
    this.#outsideCalls.add(id);
    this.#publish();
    try {
      return await work();
    } finally {
      this.#outsideCalls.delete(id);
      this.#publish();
    }
  }

  stream(block: number, kind: ReplyItem['kind'], text: string): void {
    this.setStatus(undefined);
    if (block !== this.#block) this.streaming.push({ kind, text: '' });
    this.#block = block;
    const index = this.streaming.length - 1;
    this.streaming[index]!.text += text;
    this.emit('update', { type: 'delta', index, kind, text });
  }

  endStream(): void {
    this.streaming = [];
    this.#block = -1;
    this.emit('update', { type: 'stream-ended' });
  }

  /** Waits for the user. An aborted signal withdraws the question, which then counts as declined. */
  ask(question: Question, signal: AbortSignal): Promise<Answer> {
    if (signal.aborted) return Promise.resolve({ accepted: false });
    const id = randomUUID();
    const withdraw = () => this.answer(id, { accepted: false });
    signal.addEventListener('abort', withdraw);
    return new Promise<Answer>((settle) => {
      this.#questions.set(id, { question, settle });
      this.#publish();
    }).finally(() => signal.removeEventListener('abort', withdraw));
  }

  /** Only the first answer to a question counts. */
  answer(id: string, answer: Answer): void {
    this.#questions.get(id)?.settle(answer);
    if (this.#questions.delete(id)) this.#publish();
  }

  #publish(): void {
    this.emit('update', { type: 'activity', activity: this.activity });
  }
}
