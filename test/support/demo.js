// The demo server as a process, and ways to use any server's tools through a host's chat.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { call } from './fake-api/index.js';
import { lastResults } from './probes.js';
import { scratchFolder, until } from './scratch.js';
import { fixtureServer } from './servers.js';

/** A zombie has ended, though nobody has collected it yet. */
function isAlive(pid) {
  try {
    return process.platform === 'linux'
      ? !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
      : process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** `entry` configures it, and the rest reads its journal. For the options, see fixtures/demo.js. */
export function demo(options = {}) {
  const journal = join(scratchFolder(), 'journal');
  const lines = () => (existsSync(journal) ? readFileSync(journal, 'utf8').split('\n').slice(0, -1) : []);
  const noted = (name) =>
    lines()
      .map(JSON.parse)
      .filter(({ event }) => event.includes(name));
  return {
    entry: fixtureServer('demo', JSON.stringify({ ...options, journal })),
    count: (event) => noted(event).length,
    /** The process that started it last. */
    parent: () => noted('start').at(-1).ppid,
    alive: () =>
      noted('start')
        .map(({ pid }) => pid)
        .filter(isAlive),
  };
}

export const serverOf = (host, name = 'demo') => host.registry.servers.find(({ entry }) => entry.name === name);

/** Starts a host with one server, named demo, whose tools are all allowed. */
export const withDemo = (start, entry, options) =>
  start({ servers: { demo: entry }, rules: { allow: ['demo/*'] }, ...options });

/** Has Claude make some calls at once, and gives their results when the turn has ended. */
export async function useTools(host, ...calls) {
  host.api.script(calls.map(([name, input]) => call(`demo__${name}`, input)));
  await host.ask();
  return lastResults(host);
}

export const useTool = async (host, name, input) => (await useTools(host, [name, input]))[0];

/** Every text that a card shows as progress from now on. */
export function progressOf(host) {
  const texts = [];
  host.chat.live.on('update', ({ type, text }) => type === 'progress' && texts.push(text));
  return texts;
}

/** Starts a call, and presses Stop once it says that it hangs. */
export async function stopTool(host, name) {
  const progress = progressOf(host);
  host.api.script(call(`demo__${name}`));
  await host.chat.send('go');
  await until(() => progress.includes('Hanging on'));
  await host.chat.stop();
}

/** Makes a call, gives `answer` to the question that it raises, and returns the result with that `question`. */
export async function answerTool(host, name, input, answer) {
  const [result, question] = await Promise.all([useTool(host, name, input), host.answer(answer)]);
  return { ...result, question };
}

/** The text among some content. */
export const textIn = (content) => content.map(({ text }) => text).join('\n');
