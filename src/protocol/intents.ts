import * as z from 'zod/mini';

const answer = z.union([
  z.object({ accepted: z.literal(true), offer: z.optional(z.int()) }),
  z.object({ accepted: z.literal(false), reason: z.optional(z.string()) }),
]);

/** What the panel can ask of the extension. */
export const INTENTS = {
  ready: z.object({}),
  send: z.object({ text: z.string() }),
  stop: z.object({}),
  resume: z.object({}),
  answer: z.object({ questionId: z.string(), answer }),
  consent: z.object({ id: z.string() }),
  openLink: z.object({ url: z.url({ protocol: /^https?$/ }) }),
  command: z.object({ name: z.enum(['newChat', 'setApiKey', 'refreshServers', 'openSettings']) }),
};

export type IntentName = keyof typeof INTENTS;
export type Intent<Name extends IntentName> = z.infer<(typeof INTENTS)[Name]>;
export type IntentHandlers = { [Name in IntentName]: (intent: Intent<Name>) => unknown };

const envelope = z.object({ id: z.int(), name: z.enum(Object.keys(INTENTS) as IntentName[]), intent: z.unknown() });

export type IntentReply = { type: 'reply'; id: number; error?: string };

/** Validates a message from the panel and hands it to its handler. One that cannot be answered is dropped. */
export async function handleIntent(message: unknown, handlers: IntentHandlers): Promise<IntentReply | undefined> {
  const { data } = envelope.safeParse(message);
  if (!data) return undefined;
  const { id, name } = data;
  const intent = INTENTS[name].safeParse(data.intent);
  if (!intent.success) return { type: 'reply', id, error: `The panel sent a malformed "${name}" message.` };
  try {
    await handlers[name](intent.data as never);
    return { type: 'reply', id };
  } catch (error) {
    return { type: 'reply', id, error: error instanceof Error ? error.message : String(error) };
  }
}
