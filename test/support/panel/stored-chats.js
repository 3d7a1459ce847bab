// The editor's chats on disk, where another window would find them.
import { cpSync, readdirSync } from 'node:fs';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { ConversationStore } from '../../../src/conversation/store.ts';
import { say } from '../fake-api/index.js';

function storeOf({ profile }) {
  const workspaces = join(profile.userData, 'User', 'globalStorage', 'patchbay.patchbay', 'workspaces');
  return new ConversationStore(join(workspaces, readdirSync(workspaces)[0]));
}

/** The chat on show, opened a second time. */
export function chatOnShow(editor) {
  const store = storeOf(editor);
  return store.open(store.currentId);
}

/** A copy that the editor has never read. */
export function copyChat(editor, { folder }, title) {
  const store = storeOf(editor);
  const id = randomUUID();
  cpSync(folder, join(folder, '..', id), { recursive: true });
  store.details(id).set('title', title);
  return store.open(id);
}

export function addExchange(conversation, question, answer) {
  conversation.append({ type: 'user', text: question });
  conversation.append({ type: 'request' });
  conversation.append({ type: 'assistant', content: [say(answer)] });
}

export const answerNumber = (n) =>
  `Answer ${n}: the **total** in \`src/cart.ts\` is off.\n\n- Multiply\n- Test\n\n\`\`\`ts\nconst total = price * ${n};\n\`\`\``;
