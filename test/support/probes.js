// Tools that show a test when they ran, and ways to look at what a host did.
import { textResult } from '../../src/tools/tool.ts';
import { resultsIn } from './fake-api/index.js';
import { testTool } from './host.js';

export const ALLOW_ALL = { allow: ['test/*'] };

/** A tool that keeps the arguments of each run in `runs`. */
export function recordingTool(name, options) {
  const runs = [];
  const run = async (input) => {
    runs.push(input);
    return textResult(`${name} ran`);
  };
  return { ...testTool(name, run, options), runs };
}

/** A recording tool that ignores Stop, and ends only when the test calls `finish`. */
export function heldTool(name, options) {
  const runs = [];
  let finish;
  const finished = new Promise((resolve) => (finish = () => resolve(textResult(`${name} ran`))));
  return { ...testTool(name, (input) => runs.push(input) && finished, options), runs, finish };
}

export const lastResults = (host) => resultsIn(host.api.last);

/** Everything in the messages of the last request, to look for words in. */
export const lastSent = (host) => JSON.stringify(host.api.last.messages);

/** The blocks of each reply, as the last request gave them back. */
export const repliesSent = (host) =>
  host.api.last.messages.filter(({ role }) => role === 'assistant').map(({ content }) => content);
