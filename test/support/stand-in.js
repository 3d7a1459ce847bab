// Stands in for Claude when `npm start` has no key. Whatever it is asked, it reads one file through a real server.
import { randomBytes } from 'node:crypto';
import { call, FakeApi, resultsIn, say, search } from './fake-api/index.js';

const INTRODUCTION =
  '**This is a scripted stand-in, not Claude.** Whatever you type, it finds a tool and asks to read a file with it. ' +
  'The search, the approval and the MCP server are real.';
const FAREWELL = 'That is the whole script. To talk to Claude, set `ANTHROPIC_API_KEY` and run `npm start` again.';

function nextStep(body, path) {
  const [result] = resultsIn(body);
  if (!result) return [say(INTRODUCTION), search('read a text file')];
  const asked = body.messages.flatMap(({ content }) => content).find(({ id }) => id === result.tool_use_id);
  if (asked.name === 'search_tools') {
    return [say('The search is done. A call needs your approval.'), call('files__read_text_file', { path })];
  }
  const outcome = result.is_error ? 'The file was not read. Claude would be told:' : 'The server answered:';
  return [say(`${outcome}\n\n${result.text.trim().replaceAll(/^/gm, '> ')}\n\n${FAREWELL}`)];
}

/** A chat outlives the fake API, whose own ids begin again at 1 with each start. */
const withUniqueId = (block) =>
  block.type === 'tool_use' ? { ...block, id: `toolu_${randomBytes(8).toString('hex')}` } : block;

/** Starts a fake API that reads `path` through the filesystem server named `files`. */
export async function startStandIn(path) {
  const api = await FakeApi.start();
  api.fallback = (body) => ({ content: nextStep(body, path).map(withUniqueId), thinking: false, paceMs: 15 });
  return api;
}
