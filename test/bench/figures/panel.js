import { say } from '../../support/fake-api/index.js';
import { converse, frameOf } from '../../support/panel/index.js';
import { addExchange, answerNumber, chatOnShow, copyChat } from '../../support/panel/stored-chats.js';
import { inEditor } from '../editor.js';
import { median, ms, number, repeat } from '../measures.js';

const DELTAS_A_SECOND = 200;
const REPLY = `${Array.from({ length: 100 }, (_, n) => answerNumber(n)).join('\n\n')}\n\nThe end.`;

/** Shows a chat that the window has never read. Gives the milliseconds from the command to its last answer's frame. */
async function open(editor, chat, messages) {
  const { id } = copyChat(editor, chat, 'Long');
  await editor.newChat();
  const frame = await frameOf(editor.panel);
  await frame.evaluate(
    (last) => {
      window.drawnAt = new Promise((resolve) => {
        const observer = new MutationObserver(() => {
          if (!document.querySelector('main').textContent.includes(last)) return;
          observer.disconnect();
          requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
        });
        observer.observe(document.body, { childList: true, subtree: true });
      });
    },
    `Answer ${messages / 2}:`,
  );
  const askedAt = await editor.inHost(async ({ vscode }, chatId) => {
    const now = Date.now();
    await vscode.commands.executeCommand('patchbay.showHistory', chatId);
    return now;
  }, id);
  return (await frame.evaluate(() => window.drawnAt)) - askedAt;
}

/** Streams a long reply into the chat on show, and watches the page meanwhile. */
async function stream(editor) {
  const frame = await frameOf(editor.panel);
  await frame.evaluate(() => {
    const seen = (window.seen = { longestTask: 0, deltas: 0, characters: 0, stop: new AbortController() });
    // The browser reports only tasks of 50 ms or more, so this times the gaps in a chain of timers.
    let last = performance.now();
    const ticker = setInterval(() => {
      if (seen.deltas > 0) seen.longestTask = Math.max(seen.longestTask, performance.now() - last);
      last = performance.now();
    }, 1);
    seen.stop.signal.onabort = () => clearInterval(ticker);
    const count = ({ data }) => {
      const deltas = data.filter(({ type }) => type === 'delta').length;
      if (deltas === 0 || data.some(({ type }) => type === 'summary')) return;
      seen.firstAt ??= performance.now();
      seen.lastAt = performance.now();
      seen.deltas += deltas;
      seen.characters += JSON.stringify(data).length;
    };
    addEventListener('message', count, { signal: seen.stop.signal });
  });
  editor.api.script({ content: [say(REPLY)], paceMs: 1000 / DELTAS_A_SECOND - 1 });
  await editor.command('ask', 'Tell me all');
  await frame.waitForFunction(() => document.querySelector('main').textContent.includes('The end.'), null, {
    polling: 300,
  });
  return frame.evaluate(() => {
    const { longestTask, deltas, characters, firstAt, lastAt, stop } = window.seen;
    stop.abort();
    return { longestTask, perDelta: characters / deltas, rate: (1000 * deltas) / (lastAt - firstAt) };
  });
}

async function measure(editor, messages) {
  await editor.newChat();
  await converse(editor, 'Begin', 'Begun.');
  const chat = copyChat(editor, chatOnShow(editor), 'Source');
  for (let n = 1; n <= messages / 2; n++) addExchange(chat, `Question ${n}`, answerNumber(n));
  return { opening: median(await repeat(5, () => open(editor, chat, messages))), ...(await stream(editor)) };
}

export default function panel() {
  return inEditor({ 'patchbay.compactAt': 900_000 }, async (editor) => {
    const chats = [await measure(editor, 50), await measure(editor, 5_000)];
    const both = (key, show) => chats.map((chat) => show(chat[key])).join(' / ');
    const whole = (value) => number(Math.round(value));
    return [
      { figure: 'opening a chat of 50 / 5,000 messages, ms', value: both('opening', whole), target: '< 300' },
      { figure: 'streaming into each: deltas a second', value: both('rate', whole), target: '200' },
      { figure: "the same: the page's longest pause, ms", value: both('longestTask', ms), target: '≤ 50' },
      { figure: 'the same: characters posted for a delta', value: both('perDelta', whole), target: 'level' },
    ];
  });
}
