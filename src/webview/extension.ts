import { batch } from '@preact/signals';
import type { Intent, IntentName, IntentReply, Value } from '../protocol/intents';
import type { Update } from '../protocol/updates';
import { listen } from './messages';
import { apply, failure } from './state';

declare function acquireVsCodeApi(): { postMessage(message: unknown): void };

const vscode = acquireVsCodeApi();
const waiting = new Map<number, (reply: IntentReply) => void>();
let lastId = 0;

listen((messages: (Update | IntentReply)[]) =>
  batch(() => {
    for (const message of messages) {
      if (message.type === 'reply') waiting.get(message.id)?.(message);
      else apply(message);
    }
  }),
);

/** Sends an intent. If the extension cannot carry it out, the panel shows why and the value is undefined. */
export async function send(name: string, intent: object): Promise<unknown> {
  const id = ++lastId;
  vscode.postMessage({ id, name, intent });
  const { value, error } = await new Promise<IntentReply>((resolve) => waiting.set(id, resolve));
  waiting.delete(id);
  if (error !== undefined) failure.value = error;
  return value;
}

/** `send`, typed for the panel's intents. */
export const request = <Name extends IntentName>(name: Name, intent: Intent<Name>) =>
  send(name, intent) as Promise<Value<Name> | undefined>;

/** A click handler that runs one of Patchbay's commands. */
export const command = (name: Intent<'command'>['name']) => () => void request('command', { name });
