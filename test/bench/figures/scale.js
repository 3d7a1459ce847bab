import { randomUUID } from 'node:crypto';
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { inEditor } from '../editor.js';
import { mebibytes, median, ms, repeat, timed } from '../measures.js';
import { largeServers } from '../servers.js';
import { readQueries } from '../sets.js';

const CHATS_PER_COPY = 200;
const MESSAGE = 'Which of my pull requests are waiting for a review?';

/** Adds copies of a stored chat until there are `amount`. */
function multiplyChats({ profile }, amount) {
  const workspaces = join(profile.userData, 'User', 'globalStorage', 'patchbay.patchbay', 'workspaces');
  const chats = join(workspaces, readdirSync(workspaces)[0], 'chats');
  const ids = readdirSync(chats);
  const original = ids.map((id) => join(chats, id)).find((chat) => readdirSync(chat).includes('log.jsonl'));
  for (let n = ids.length; n < amount; n++) cpSync(original, join(chats, randomUUID()), { recursive: true });
}

async function listChats(editor) {
  const picker = editor.page.locator('.quick-input-widget');
  const time = await timed(async () => {
    await editor.inHost(async ({ vscode }) => void vscode.commands.executeCommand('patchbay.showHistory'));
    await picker.getByText(MESSAGE).first().waitFor();
  });
  await editor.page.keyboard.press('Escape');
  await picker.waitFor({ state: 'hidden' });
  return time;
}

const timeSearches = async ({ vscode }, queries) => {
  const { searchTools } = vscode.extensions.getExtension('patchbay.patchbay').exports;
  const started = performance.now();
  for (const query of queries) await searchTools(query);
  return (performance.now() - started) / queries.length;
};

async function measure(editor, data, copies) {
  await editor.setServers(largeServers(data, copies));
  await editor.restart();
  const before = await editor.memory();
  const { searched } = await editor.activate();
  const queries = readQueries(data, 'mcp-large').map(({ query }) => query);
  const query = await editor.inHost(timeSearches, queries);
  const send = median(await repeat(3, () => editor.timeSend(MESSAGE, 300)));
  const memory = (await editor.memory()).used - before.used;
  multiplyChats(editor, copies * CHATS_PER_COPY);
  return { searched, query, send, memory, chats: median(await repeat(3, () => listChats(editor))) };
}

export default function scale({ data }) {
  const settings = ({ timedApi }) => ({ 'patchbay.baseUrl': timedApi.url });
  return inEditor(settings, async (editor) => {
    const [usual, tenfold] = [await measure(editor, data, 1), await measure(editor, data, 10)];
    return [
      ['searched', '2,988 → 29,880 tools: activation to the first search result, ms', ms],
      ['query', '2,988 → 29,880 tools: a search, ms', (time) => time.toFixed(2)],
      ['send', '2,988 → 29,880 tools: Send to first request, ms', String],
      ['memory', '2,988 → 29,880 tools: extension-host memory in use, MiB', mebibytes],
      ['chats', '200 → 2,000 chats: Show Chats, ms', ms],
    ].map(([key, figure, show]) => ({
      figure,
      value: `${show(usual[key])} → ${show(tenfold[key])} (× ${(tenfold[key] / usual[key]).toFixed(1)})`,
      target: '≤ × 10',
    }));
  });
}
