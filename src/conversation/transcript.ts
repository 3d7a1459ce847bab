import type { BetaContentBlock } from '@anthropic-ai/sdk/resources/beta/messages';
import type { CallItem, Item } from '../protocol/items';
import { estimateTokens } from '../text/count';
import type { Logged } from './events';
import { joinPassages, replyItem, serverOutcome } from './reply-items';

/** The log folded into what the user sees. */
export class Transcript {
  readonly items: Item[] = [];
  readonly #calls = new Map<string, { index: number; startedAt?: number }>();

  /** Returns the positions of the items that the event added or changed. */
  apply(event: Logged): number[] {
    switch (event.type) {
      case 'user':
        return [
          this.#add({
            kind: 'user',
            text: event.text,
            n: event.n,
            attachments: event.attachments,
            noTools: event.noTools,
          }),
        ];
      case 'assistant':
        return joinPassages(event.content).flatMap((block) => this.#addBlock(block));
      case 'notice':
        return [this.#add({ kind: 'notice', level: event.level, text: event.text, fix: event.fix })];
      case 'call': {
        const { id, parent, origin, turn, server, tool, input } = event;
        return [this.#add({ kind: 'call', id, parent, origin, turn, server, tool, input, state: 'waiting' })];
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
          view: event.view,
          milliseconds: startedAt && event.at - startedAt,
          result: event.content.filter((block) => block.type !== 'tool_reference'),
          loaded: event.loaded?.map((tool) => ({ name: tool.name, tokens: estimateTokens(JSON.stringify(tool)) })),
        });
      }
      default:
        return [];
    }
  }

  call(id: string): CallItem | undefined {
    return this.items[this.#calls.get(id)?.index ?? -1] as CallItem | undefined;
  }

  #addBlock(block: BetaContentBlock): number[] {
    if (block.type === 'server_tool_use') {
      return [
        this.#add({
          kind: 'call',
          id: block.id,
          server: 'Anthropic',
          tool: block.name,
          input: block.input,
          state: 'running',
        }),
      ];
    }
    if ('tool_use_id' in block) return this.#change(block.tool_use_id, serverOutcome(block));
    const item = replyItem(block);
    return item ? [this.#add(item)] : [];
  }

  #add(item: Item): number {
    if (item.kind === 'call') this.#calls.set(item.id, { index: this.items.length });
    return this.items.push(item) - 1;
  }

  #change(id: string, change: Partial<CallItem>): number[] {
    const index = this.#calls.get(id)?.index;
    if (index === undefined) return [];
    this.items[index] = { ...(this.items[index] as CallItem), ...change };
    return [index];
  }
}
