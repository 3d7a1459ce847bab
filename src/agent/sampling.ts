import { oneOffRequest } from '../claude/request';
import type { Conversation } from '../conversation/conversation';
import type { Message } from '../conversation/history';
import { ResultShaper } from '../tools/results/shaper';
import type { Sample, SampleRequest } from '../tools/tool';
import { askAside } from './aside';
import type { Live } from './live';
import type { Services } from './services';

/** Puts a server's own prompt to Claude, if the user agrees. The server sees nothing of the chat. */
export async function sample(
  { conversation, live, services }: { conversation: Conversation; live: Live; services: Services },
  { server, system, messages, maxTokens }: SampleRequest,
  signal: AbortSignal,
): Promise<Sample | undefined> {
  const turns = [{ role: 'system', content: system ? [{ type: 'text', text: system } as const] : [] }, ...messages];
  const prompt = turns.flatMap(({ role, content }) =>
    content.map((block) => `${role}: ${block.type === 'text' ? block.text : `[${block.type}]`}`),
  );
  const { accepted } = await live.ask({ kind: 'sampling', server, prompt: prompt.join('\n\n'), maxTokens }, signal);
  if (!accepted) return undefined;

  const shaper = new ResultShaper(conversation, services);
  const stored = await Promise.all(
    messages.map(async ({ role, content }) => ({
      role,
      content: await Promise.all(content.map((block) => shaper.store(block))),
    })),
  );
  const claude = await services.claude();
  const model = await claude.model(services.settings().model);
  const request = oneOffRequest(model, { system, messages: stored as Message[], maxTokens }, conversation.blobs);
  const { text, message } = await askAside({ claude, conversation, live }, request, signal);
  return { text, model: message.model, cutShort: message.stop_reason === 'max_tokens' };
}
