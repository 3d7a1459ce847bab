import { isDeepStrictEqual } from 'node:util';
import { dialectOf } from '../claude/dialects';
import type { Model } from '../claude/models';
import type { Conversation } from '../conversation/conversation';
import type { SegmentOptions } from '../conversation/events';
import { renderAsText } from '../conversation/recap';
import { clip } from '../text/clip';
import { directory, serverSummary } from '../tools/directory';
import { cleanName } from '../tools/names';
import type { ToolDefinition } from '../tools/tool';
import { systemPrompt } from './prompt';
import type { Services } from './services';

/** How long a new chat waits for servers that have only just started. Later ones arrive in a note. */
const START_PATIENCE_MS = 3_000;
const LONGEST_INSTRUCTIONS = 8_000;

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
    const options = this.#optionsFor(model);
    if (!isDeepStrictEqual(options, history.segment?.options)) this.reopen(options);

    const topics = { servers: serverSummary(catalogue), ...(await this.services.surroundings()), ...this.#toolNews() };
    for (const [topic, text] of Object.entries(topics)) this.conversation.tell(topic, redactor.mask(text));
  }

  /** Starts a segment that holds the chat so far as text, and the tools that are loaded now. */
  reopen(options = this.conversation.history.segment!.options): void {
    const { catalogue } = this.services;
    const { history } = this.conversation;
    const dialect = dialectOf(options);
    const loaded = catalogue.entries.filter(({ name, tool }) => tool.alwaysLoad || history.isLoaded(name));
    const earlier = renderAsText(history);
    this.conversation.append({
      type: 'segment',
      options,
      system: systemPrompt(dialect, directory(catalogue)),
      tools: dialect.start(loaded.map(({ definition }) => definition)),
      told: { servers: serverSummary(catalogue) },
      recap: earlier && `The chat so far. Carry on from its end.\n${earlier}`,
    });
  }

  #optionsFor(model: Model): SegmentOptions {
    return {
      dialect: model.deferredTools ? this.services.settings().dialect : 'plain',
      thinking: model.adaptiveThinking,
    };
  }

  /** The instructions of servers with a loaded tool, and definitions that are no longer the ones Claude was given. */
  #toolNews(): Record<string, string> {
    const { segment, found, told } = this.conversation.history;
    const news: Record<string, string> = {};
    for (const { name, description, input_schema } of [...(segment!.tools as ToolDefinition[]), ...found.values()]) {
      const entry = this.services.catalogue.get(name);
      if (!entry || !input_schema) continue;
      const { server = '', serverInstructions } = entry.tool;
      if (serverInstructions) {
        news[`server:${server}`] =
          `The server ${cleanName(server)} says of its tools:\n${clip(serverInstructions, LONGEST_INSTRUCTIONS)}`;
      }
      const now = JSON.stringify(entry.definition);
      if (now !== JSON.stringify({ name, description, input_schema }) || told.has(`tool:${name}`)) {
        news[`tool:${name}`] = `This tool's definition has changed. It is now: ${now}`;
      }
    }
    return news;
  }
}
