import type { Intent, IntentName, IntentReply } from '../protocol/intents';
import type { Update } from '../protocol/updates';
import { apply, failure } from './state';

declare function acquireVsCodeApi(): { postMessage(message: unknown): void };

const vscode = acquireVsCodeApi();
const waiting = new Map<number, (reply: IntentReply) => void>();
let lastId = 0;

window.addEventListener('message', ({ data }: MessageEvent<(Update | IntentReply)[]>) => {
  for (const message of data) {
    if (message.type === 'reply') waiting.get(message.id)?.(message);
    else apply(message);
  }
});

/** Sends an intent and says whether the extension carried it out. If it did not, the panel shows why. */
export async function request<Name extends IntentName>(name: Name, intent: Intent<Name>): Promise<boolean> {
  const id = ++lastId;
  vscode.postMessage({ id, name, intent });
  const { error } = await new Promise<IntentReply>((resolve) => waiting.set(id, resolve));
  waiting.delete(id);
  failure.value = error;
  return error === undefined;
}
