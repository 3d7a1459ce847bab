import type { BetaContentBlock } from '@anthropic-ai/sdk/resources/beta/messages';
import type { CallItem, Item } from '../protocol/items';
import { estimateTokens } from '../text/count';
import type { Logged } from './events';

/** The log folded into what the user sees. */
export class Transcript {
  readonly items: Item[] = [];
  readonly #calls = new Map<string, { index: number; startedAt?: number }>();

  /** Returns the positions of the items that the event added or changed. */
  apply(event: Logged): number[] {
    switch (event.type) {
      case 'user':
        return [this.#add({ kind: 'user', text: event.text })];
      case 'assistant':
        return event.content.flatMap(replyItems).map((item) => this.#add(item));
      case 'notice':
        return [this.#add({ kind: 'notice', level: event.level, text: event.text, fix: event.fix })];
      case 'call': {
        const { id, parent, server, tool, input } = event;
        const index = this.#add({ kind: 'call', id, parent, server, tool, input, state: 'waiting' });
        this.#calls.set(id, { index });
        return [index];
      }
      case 'decision':
        return this.#change(event.id, { reason: event.reason });
      case 'call-started': {
        const call = this.#calls.get(event.id);
        if (call) call.startedAt = event.at;
        return this.#change(event.id, { state: 'running', preview: event.preview });
      }
      case 'call-finished': {
        const startedAt = this.#calls.get(event.id)?.startedAt;
        return this.#change(event.id, {
          state: event.outcome,
          milliseconds: startedAt && event.at - startedAt,
          result: event.content.filter((block) => block.type !== 'tool_reference'),
          loaded: event.loaded?.map((tool) => ({ name: tool.name, tokens: estimateTokens(JSON.stringify(tool)) })),
        });
      }
      default:
        return [];
    }
  }

  #add(item: Item): number {
    return this.items.push(item) - 1;
  }

  #change(id: string, change: Partial<CallItem>): number[] {
    const index = this.#calls.get(id)?.index;
    if (index === undefined) return [];
    this.items[index] = { ...(this.items[index] as CallItem), ...change };
    return [index];
  }
}

function replyItems(block: BetaContentBlock): Item[] {
  if (block.type === 'text') return [{ kind: 'text', text: block.text }];
  if (block.type === 'thinking' && block.thinking.trim()) return [{ kind: 'thinking', text: block.thinking }];
  return [];
}
