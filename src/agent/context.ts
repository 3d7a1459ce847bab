import { isDeepStrictEqual } from 'node:util';
import type { Model } from '../claude/models';
import type { Conversation } from '../conversation/conversation';
import type { SegmentOptions } from '../conversation/events';
import { renderAsText } from '../conversation/recap';
import { clip } from '../text/clip';
import { serverSummary } from '../tools/directory';
import type { Entry } from '../tools/entry';
import { cleanName } from '../tools/names';
import { mentionNote, startingTools } from '../tools/preload';
import { isHosted, newSegment, segmentOptions } from './segments';
import type { Services } from './services';

/** How long a new chat waits for servers that have only just started. Later ones arrive in a note. */
const START_PATIENCE_MS = 3_000;
const LONGEST_INSTRUCTIONS = 8_000;
const DAMAGED = 'Part of this chat’s file is damaged. Claude was given the rest of it.';

interface Reopening {
  options?: SegmentOptions;
  summary?: string;
  preloaded?: string[];
  withoutMedia?: boolean;
}

/** Keeps what Claude knows up to date, by appending notes where it can and opening a segment where it must. */
export class Context {
  constructor(
    private readonly conversation: Conversation,
    private readonly services: Services,
  ) {}

  async update(model: Model): Promise<void> {
    const { catalogue, redactor } = this.services;
    const { history } = this.conversation;
    if (!history.segment) await catalogue.settled(START_PATIENCE_MS);
    const surroundings = await this.services.surroundings();

    const { options, compromises } = segmentOptions(this.services.settings(), model, catalogue);
    const typed = history.typed.join('\n');
    const unsent = () => catalogue.entries.filter(({ name }) => name !== 'search_tools' && !history.isLoaded(name));
    if (!this.suits(model) || (options.search === 'off' && unsent().length > 0)) {
      if (history.hasGap) compromises.push(DAMAGED);
      const isFirst = !history.segment && options.search !== 'off';
      this.reopen({ options, preloaded: isFirst ? await startingTools(catalogue, typed) : [] });
      for (const text of compromises) this.conversation.append({ type: 'notice', level: 'info', text });
    }
    if (isHosted(options)) this.#offer(unsent());
    const mentioned = mentionNote(catalogue, typed, (name) => this.#hasSeen(name));
    if (mentioned) this.conversation.append({ type: 'note', text: mentioned });

    const topics = { servers: serverSummary(catalogue), ...surroundings, ...this.#toolNews() };
    for (const [topic, text] of Object.entries(topics)) this.conversation.tell(topic, redactor.mask(text));
  }

  /** Whether the segment is whole, and what this model and today's settings would open. */
  suits(model: Model): boolean {
    const { options } = segmentOptions(this.services.settings(), model, this.services.catalogue);
    const { segment, hasGap } = this.conversation.history;
    return !hasGap && isDeepStrictEqual(options, segment?.options);
  }

  /** Starts a segment with the tools that are in use, and the chat so far as text or as a summary. */
  reopen({ options, summary, preloaded = [], withoutMedia = summary !== undefined }: Reopening = {}): void {
    const { history } = this.conversation;
    const earlier = summary === undefined ? renderAsText(history) : [summary, ...history.kept.values()].join('\n\n');
    const media = withoutMedia ? [] : history.unansweredMedia;
    this.conversation.append({
      type: 'segment',
      ...newSegment(options ?? history.segment!.options, this.services.catalogue, history, preloaded),
      ...(history.hasGap && { mendsGap: true }),
      ...(media.length > 0 && { media }),
      recap: earlier && `The chat so far. Carry on from its end.\n${earlier}`,
    });
  }

  /** Anthropic's search needs every definition in the request, deferred. */
  #offer(entries: readonly Entry[]): void {
    if (entries.length > 0)
      this.conversation.append({ type: 'tools-offered', definitions: entries.map(({ definition }) => definition) });
  }

  /** With Anthropic's search every tool is in the request, and Claude sees those that the search has returned. */
  #hasSeen(name: string): boolean {
    const { history } = this.conversation;
    const isHidden = isHosted(history.segment!.options) && history.found.has(name) && !history.referenced.has(name);
    return history.isLoaded(name) && !isHidden;
  }

  /** The instructions of servers with a loaded tool, and definitions that are no longer the ones Claude was given. */
  #toolNews(): Record<string, string> {
    const { segment, found, told } = this.conversation.history;
    const seen = [...found.values()].filter(({ name }) => this.#hasSeen(name));
    const news: Record<string, string> = {};
    for (const given of [...segment!.definitions, ...seen]) {
      const entry = this.services.catalogue.get(given.name);
      if (!entry) continue;
      const { server = '', serverInstructions } = entry.tool;
      if (serverInstructions) {
        news[`server:${server}`] =
          `The server ${cleanName(server)} says of its tools:\n${clip(serverInstructions, LONGEST_INSTRUCTIONS)}`;
      }
      const now = JSON.stringify(entry.definition);
      if (now !== JSON.stringify(given) || told.has(`tool:${given.name}`)) {
        news[`tool:${given.name}`] = `This tool's definition has changed. It is now: ${now}`;
      }
    }
    return news;
  }
}
