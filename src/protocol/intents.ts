import * as z from 'zod/mini';
import type { CallDetails, Page, Suggestion } from './updates';

const answer = z.union([
  z.object({
    accepted: z.literal(true),
    offer: z.optional(z.int()),
    values: z.optional(z.record(z.string(), z.unknown())),
  }),
  z.object({ accepted: z.literal(false), reason: z.optional(z.string()) }),
]);

const toolChoice = z.union([z.enum(['auto', 'none', 'any']), z.object({ tool: z.string() })]);
const position = z.int().check(z.nonnegative());

/** The only commands that the panel can name. */
const command = z.enum([
  'newChat',
  'showHistory',
  'setApiKey',
  'setEndpoint',
  'checkConnection',
  'chooseModel',
  'chooseEffort',
  'compact',
  'importServers',
  'addServer',
  'managePermissions',
]);

/** What the panel can ask of the extension. One with a `chatId` is refused once another chat is on show. */
export const INTENTS = {
  ready: z.object({}),
  send: z.object({ chatId: z.string(), text: z.string(), toolChoice }),
  stop: z.object({}),
  resume: z.object({}),
  answer: z.object({ questionId: z.string(), answer }),
  fork: z.object({ chatId: z.string(), index: position, resend: z.boolean() }),
  showChat: z.object({ id: z.string() }),

  earlier: z.object({ chatId: z.string(), before: position }),
  details: z.object({ chatId: z.string(), index: position }),
  blob: z.object({ hash: z.string() }),

  draft: z.object({ chatId: z.string(), text: z.string() }),
  suggest: z.object({ trigger: z.enum(['@', '/', '#']), query: z.string() }),
  choose: z.object({ kind: z.string(), name: z.string() }),
  paste: z.object({ name: z.string(), type: z.enum(['image', 'document']), base64: z.string() }),
  detach: z.object({ id: z.string() }),
  pickTool: z.object({}),

  consent: z.object({ id: z.string() }),
  fix: z.object({ subject: z.string() }),
  useModel: z.object({ model: z.string() }),
  switchServerTool: z.object({
    tool: z.enum(['web_search', 'web_fetch', 'code_execution', 'advisor']),
    on: z.boolean(),
  }),

  openLink: z.object({ url: z.url({ protocol: /^https?$/ }) }),
  openFile: z.object({ path: z.string(), line: z.optional(position) }),
  copy: z.object({ text: z.string() }),
  insert: z.object({ text: z.string() }),
  showDiff: z.object({ callId: z.string() }),
  openApp: z.object({ callId: z.string() }),
  undoEdits: z.object({ turn: z.string() }),
  command: z.object({ name: command }),
};

/** What the intents that fetch something are answered with. */
interface Values {
  /** Whether the text is used up. */
  send: boolean;
  earlier: Page;
  details: CallDetails;
  /** In base64. */
  blob: string | undefined;
  suggest: Suggestion[];
  pickTool: string | undefined;
}

export type IntentName = keyof typeof INTENTS;
export type Intent<Name extends IntentName> = z.infer<(typeof INTENTS)[Name]>;
export type Value<Name extends IntentName> = Name extends keyof Values ? Values[Name] : unknown;
export type IntentHandlers = {
  [Name in IntentName]: (intent: Intent<Name>) => Value<Name> | PromiseLike<Value<Name>>;
};

const envelope = z.object({ id: z.int(), name: z.string(), intent: z.unknown() });

export type IntentReply = { type: 'reply'; id: number; value?: unknown; error?: string };

/** Validates a message from a page and hands it to its handler. One that cannot be answered is dropped. */
export async function answerMessage<Name extends string>(
  message: unknown,
  schemas: Record<Name, z.ZodMiniType>,
  handlers: Record<Name, (intent: never) => unknown>,
): Promise<IntentReply | undefined> {
  const { data } = envelope.safeParse(message);
  if (!data || !Object.hasOwn(schemas, data.name)) return undefined;
  const { id } = data;
  const name = data.name as Name;
  const intent = schemas[name].safeParse(data.intent);
  if (!intent.success) return { type: 'reply', id, error: `The panel sent a malformed "${name}" message.` };
  try {
    return { type: 'reply', id, value: await handlers[name](intent.data as never) };
  } catch (error) {
    return { type: 'reply', id, error: error instanceof Error ? error.message : String(error) };
  }
}
