import { frontRunners, type Match } from '../search/ranking';
import { listWithin } from '../text/list';
import type { Catalogue } from './catalogue';
import { tokensOf, type Entry } from './entry';
import { serverNamed, toolsOf } from './servers';
import { displayName } from './tool';

/** Up to this size, loading every tool costs about as much as one search would. */
const TINY_CATALOGUE_TOKENS = 500;
/** A mention of more than this loads only the tools that best fit the message. */
const MENTION_TOKENS = 6_000;
/** A larger definition costs too much to load on a guess. */
const GUESS_TOKENS = 3_000;
const MOST_GUESSES = 3;
const CLOSE_BEHIND = 0.7;
const MOST_MENTIONS = 50;
const NOTE_CHARACTERS = 4_000;

/** The names of the tools to load with a chat's first request, so that Claude need not spend a round on searching. */
export async function startingTools(catalogue: Catalogue, message: string): Promise<string[]> {
  const added = catalogue.entries.filter(
    ({ tool }) => !tool.alwaysLoad && !tool.unlisted && tool.provider.scope !== 'builtin',
  );
  const tiny = tokensOf(added) <= TINY_CATALOGUE_TOKENS ? added : [];
  const mentioned = await Promise.all(
    mentions(catalogue, message).map((tools) => affordable(catalogue, tools, message)),
  );
  const wanted = mentioned.length > 0 ? mentioned.flat() : await pointedTo(catalogue, message);
  return [...new Set([...tiny, ...wanted].map(({ name }) => name))];
}

/** Tells Claude the exact names of the tools that a message mentions and that it does not have yet. */
export function mentionNote(
  catalogue: Catalogue,
  message: string,
  isLoaded: (name: string) => boolean,
): string | undefined {
  const names = new Set(mentions(catalogue, message).flatMap((tools) => tools.map(({ name }) => name)));
  const missing = [...names].filter((name) => !isLoaded(name));
  if (missing.length === 0) return undefined;
  return `The user's message mentions these tools. Search by exact name to load those you need: ${listWithin(missing, NOTE_CHARACTERS)}.`;
}

/** For each `#server`, `#tool`, `#server/tool` or `#server__tool` in a message, the tools that it stands for. */
function mentions(catalogue: Catalogue, message: string): Entry[][] {
  if (!message.includes('#')) return [];
  const found = message.matchAll(/(?<![\w&/#])#([\p{L}\p{N}_./-]*[\p{L}\p{N}_])/gu);
  const names = new Set(Array.from(found, ([, name]) => name!));
  return [...names]
    .slice(0, MOST_MENTIONS)
    .map((name) => {
      const server = serverNamed(catalogue, name);
      if (server !== undefined) return toolsOf(catalogue, server);
      return catalogue.entries.filter((entry) => [entry.name, entry.tool.name, displayName(entry.tool)].includes(name));
    })
    .filter((tools) => tools.length > 0);
}

async function affordable(catalogue: Catalogue, tools: Entry[], message: string): Promise<Entry[]> {
  if (tools.length === 1 || tokensOf(tools) <= MENTION_TOKENS) return tools;
  const ranked = await catalogue.search(message.replaceAll('#', ''), 200);
  return ranked.filter((entry) => tools.includes(entry)).slice(0, MOST_GUESSES);
}

async function pointedTo(catalogue: Catalogue, message: string): Promise<Entry[]> {
  const matches = await catalogue.matches(message, MOST_GUESSES);
  if (!matches.some(isClear)) return [];
  return frontRunners(matches, CLOSE_BEHIND).filter((entry) => tokensOf([entry]) <= GUESS_TOKENS);
}

/** The tool is named, or matches a lot, or matches fairly well and leaves little of the message unexplained. */
function isClear({ named, score, share }: Match<Entry>): boolean {
  return named !== undefined || score >= 2.5 || (score >= 1.5 && share >= 0.4);
}
