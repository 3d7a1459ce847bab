import type { BetaUsage } from '@anthropic-ai/sdk/resources/beta/messages';
import { estimateTokens } from '../text/count';
import type { ChatEvent } from './events';

const MEDIA_TOKENS = 1_600;

export function promptTokens(usage: BetaUsage): number {
  return usage.input_tokens + (usage.cache_creation_input_tokens ?? 0) + (usage.cache_read_input_tokens ?? 0);
}

/** The log folded into the size of the context and the cost of the chat. */
export class Usage {
  contextTokens = 0;
  windowTokens: number | undefined;
  /** Estimated tokens in the current segment, by part. */
  readonly parts = new Map<string, number>();
  knownDollars = 0;
  hasUnknownPrice = false;
  promptTokens = 0;
  cachedTokens = 0;

  apply(event: ChatEvent): void {
    switch (event.type) {
      case 'segment':
        this.parts.clear();
        this.contextTokens = 0;
        this.#add('System', event.system);
        this.#add('Messages', event.recap);
        return this.#addTools(event.tools);
      case 'note':
        return this.#add(event.topic?.startsWith('skill') ? 'Skills' : 'System', event.text);
      case 'user':
        this.#add('Messages', event.text);
        return this.#addContent('Messages', event.attachments?.flatMap(({ content }) => content) ?? []);
      case 'assistant':
        // The usage that came with it has counted it.
        return this.#share('Messages', estimateTokens(JSON.stringify(event.content)));
      case 'call-finished':
        if (event.inner) return;
        if (event.loaded) return this.#addTools(event.loaded);
        return this.#addContent(event.keepAs ? 'Skills' : 'Results', event.content);
      case 'usage':
        this.knownDollars += event.dollars ?? 0;
        this.hasUnknownPrice ||= event.dollars === undefined;
        this.promptTokens += promptTokens(event.usage);
        this.cachedTokens += event.usage.cache_read_input_tokens ?? 0;
        if (event.windowTokens === undefined) return;
        this.windowTokens = event.windowTokens;
        this.contextTokens = contextAfter(event.usage) || this.contextTokens;
        return;
      default:
    }
  }

  #addTools(tools: readonly object[]): void {
    for (const tool of tools) {
      const server = 'name' in tool ? /^(.+?)__/.exec(String(tool.name))?.[1] : undefined;
      this.#add(`Tools: ${server ?? 'built-in'}`, JSON.stringify(tool));
    }
  }

  #addContent(part: string, content: readonly { type: string; text?: string }[]): void {
    for (const { text } of content) this.#grow(part, text === undefined ? MEDIA_TOKENS : estimateTokens(text));
  }

  #add(part: string, text: string | undefined): void {
    if (text) this.#grow(part, estimateTokens(text));
  }

  #grow(part: string, tokens: number): void {
    this.contextTokens += tokens;
    this.#share(part, tokens);
  }

  #share(part: string, tokens: number): void {
    this.parts.set(part, (this.parts.get(part) ?? 0) + tokens);
  }
}

/** When Anthropic's side ran tools, the totals add up several passes, and only the last says how full the context is. */
function contextAfter(usage: BetaUsage): number {
  const last = (usage.iterations?.findLast(({ type }) => type === 'message') ?? usage) as BetaUsage;
  return promptTokens(last) + last.output_tokens;
}
