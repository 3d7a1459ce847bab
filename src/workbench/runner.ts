import { imageMeta } from 'image-meta';
import type { Chats } from '../agent/chats';
import type { InspectorIntent, InspectorUpdate, Run } from '../protocol/inspector';
import type { StoredContent } from '../protocol/items';
import type { Answer } from '../protocol/questions';
import { tail } from '../text/clip';
import { estimateTokens } from '../text/count';
import type { Catalogue } from '../tools/catalogue';
import { tokensOf } from '../tools/entry';

const PIXELS_PER_TOKEN = 750;
const LONGEST_PROGRESS = 2_000;

/** Runs one call at a time by hand, in a chat of its own that Claude never sees. */
export class Runner {
  readonly #scratch: ReturnType<Chats['scratch']>;
  #run: Run | undefined;
  #stop = new AbortController();

  constructor(
    chats: Chats,
    private readonly catalogue: Catalogue,
    private readonly post: (update: InspectorUpdate) => void,
  ) {
    this.#scratch = chats.scratch();
    this.#scratch.chat.live.on('update', (update) => {
      if (update.type === 'activity') post(update);
      if (update.type === 'progress' && this.#run?.state === 'running')
        this.#show({ ...this.#run, progress: tail(update.text, LONGEST_PROGRESS) });
    });
  }

  /** Tells a page that has just loaded what it has missed. */
  repeat(): void {
    this.post({ type: 'activity', activity: this.#scratch.chat.live.activity });
    if (this.#run) this.#show(this.#run);
  }

  async run({ name, fingerprint, input }: InspectorIntent<'run'>): Promise<void> {
    if (this.#run?.state === 'running') throw new Error('Another call is still running.');
    if (this.catalogue.get(name, 'inspector')?.fingerprint !== fingerprint)
      throw new Error('The tool has just changed or gone, so it was not run. Look it over and run it again.');
    this.#stop = new AbortController();
    this.#show({ name, state: 'running' });
    try {
      const { item, result } = await this.#scratch.chat.call({ name, input, origin: 'inspector' }, this.#stop.signal);
      const loaded = (result.load ?? []).flatMap((found) => this.catalogue.get(found) ?? []);
      const tokens = (item.result ?? []).reduce((sum, block) => sum + this.#tokensOf(block), tokensOf(loaded));
      const { state, milliseconds } = item;
      this.#show({ name, state, milliseconds, result: item.result, tokens, loads: result.load });
    } catch (error) {
      this.#show({ name, state: 'error' });
      throw error;
    }
  }

  stop(): void {
    this.#stop.abort();
  }

  answer(questionId: string, answer: Answer): void {
    this.#scratch.chat.live.answer(questionId, answer);
  }

  blob(hash: string): Buffer | undefined {
    return this.#scratch.chat.conversation.blobs.get(hash);
  }

  /** Stops the call, and deletes all that the calls have stored. */
  dispose(): Promise<void> {
    return this.#scratch.discard();
  }

  #show(run: Run): void {
    this.#run = run;
    this.post({ type: 'run', run });
  }

  /** What a PDF costs depends on its pages, which only the API counts. */
  #tokensOf(block: StoredContent): number {
    if (block.type === 'text') return estimateTokens(block.text);
    if (block.type === 'document') return 0;
    const { width, height } = imageMeta(this.blob(block.blob)!);
    return Math.ceil((width * height) / PIXELS_PER_TOKEN);
  }
}
