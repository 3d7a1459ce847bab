import { inSlices } from '../../search/slices';
import { words } from '../../search/words';
import { count, estimateTokens } from '../../text/count';
import { listWithin } from '../../text/list';
import { Entry } from '../../tools/entry';
import type { Tool } from '../../tools/tool';
import { lookAlikes } from './alike';
import type { Finding } from './finding';
import { misfits, undocumented } from './parameters';
import { addsNothing } from './wording';

const MOST_TOKENS = 1_500;
/** A name such as `mark_all_notifications_read` leaves its description nothing to add. */
const WORDS_OF_A_TELLING_NAME = 4;

/** A definition is all that it takes, since nothing is run. */
export type Checked = Omit<Tool, 'provider' | 'prepare'>;

/** What is wrong with each of one author's tools, in their order. */
export async function checkTools(tools: readonly Checked[]): Promise<Finding[][]> {
  const entries = tools.map((tool) => new Entry(tool as Tool));
  const twins = await lookAlikes(entries.filter(({ problem }) => !problem));
  const findings: Finding[][] = [];
  await inSlices(entries, (entry) => findings.push(findingsOf(entry, twins.get(entry))));
  return findings;
}

function findingsOf(entry: Entry, twins: Entry[] = []): Finding[] {
  if (entry.problem) return [{ check: 'invalid', message: entry.problem, path: ['input_schema'] }];
  const { tool } = entry;
  return [
    name(entry),
    description(tool),
    parameters(tool),
    misfits(tool.inputSchema),
    size(entry),
    alike(twins),
  ].flat();
}

function name({ name: seen, tool }: Entry): Finding[] {
  const full = tool.server === undefined ? tool.name : `${tool.server}__${tool.name}`;
  const hasOthers = !/^[\w-]+$/.test(tool.name);
  // A name that is changed only because of its server's is not the tool's fault.
  if (!hasOthers && full.length <= 64) return [];
  const rule = hasOthers ? 'only letters, digits, _ and -' : "at most 64 characters, the server's name included";
  return [{ check: 'name', message: `A name may have ${rule}, so Claude sees this one as ${seen}.`, path: ['name'] }];
}

function description({ name, description }: Tool): Finding[] {
  const needsNoMore = description.trim() !== '' && words(name).length >= WORDS_OF_A_TELLING_NAME;
  if (needsNoMore || !addsNothing(description, name)) return [];
  const fault = description.trim() ? 'The description says no more than the name.' : 'It has no description.';
  const message = `${fault} Say when to use the tool and what it returns, in words that people would search for.`;
  return [{ check: 'description', message, path: ['description'] }];
}

function parameters({ inputSchema, description }: Tool): Finding[] {
  const names = undocumented(inputSchema, description);
  if (names.length === 0) return [];
  const subject = names.length === 1 ? `parameter ${names[0]} has` : `parameters ${listWithin(names, 200)} have`;
  const message = `The ${subject} no description, so Claude has to guess what to pass.`;
  return [{ check: 'parameters', message, path: ['input_schema', 'properties', names[0]!] }];
}

function size({ definition }: Entry): Finding[] {
  const tokens = estimateTokens(JSON.stringify(definition));
  if (tokens <= MOST_TOKENS) return [];
  const isWordy = estimateTokens(definition.description) > tokens / 2;
  const advice = isWordy ? 'Shorten the description.' : 'Trim the schema, or split the tool.';
  const message = `Once loaded, it adds about ${count(tokens, 'token')} to every request. ${advice}`;
  return [{ check: 'size', message, path: [isWordy ? 'description' : 'input_schema'] }];
}

function alike(twins: Entry[]): Finding[] {
  if (twins.length === 0) return [];
  const names = listWithin(
    twins.map(({ tool }) => tool.name),
    200,
  );
  const message = `Search can hardly tell it from ${names}. Say in each description when to choose it, or make them one tool with an "action" parameter.`;
  return [{ check: 'alike', message, path: ['description'] }];
}
