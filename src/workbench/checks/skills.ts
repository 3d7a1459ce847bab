import { basename, dirname } from 'node:path';
import { LONGEST_BODY } from '../../skills/discovery';
import { parseManifest, type Manifest } from '../../skills/manifest';
import { count, estimateTokens } from '../../text/count';
import { describeError } from '../../text/errors';
import { lookAlikes } from './alike';
import type { Mark } from './finding';
import { addsNothing } from './wording';

/** What the Agent Skills specification recommends for the instructions. */
const MOST_TOKENS = 5_000;

export interface SkillFile {
  path: string;
  text: string;
}

/** What is wrong with each SKILL.md, in their order. */
export async function markSkills(files: readonly SkillFile[]): Promise<Mark[][]> {
  const parsed = await Promise.all(
    files.map(({ path, text }) => parseManifest(text, basename(dirname(path))).catch(describeError)),
  );
  // People copy one skill into the folder of each agent that they use.
  const offered = parsed.filter((manifest) => typeof manifest !== 'string').filter(({ forModel }) => forModel);
  const byName = new Map(
    offered.map(({ name, description }) => [name, { name, tool: { name, description, inputSchema: {} } }]),
  );
  const twins = await lookAlikes([...byName.values()]);
  return parsed.map((manifest, i) => {
    const { text } = files[i]!;
    if (typeof manifest === 'string') return [at(text, keyIn(manifest), 'invalid', manifest)];
    const alike = manifest.forModel ? twins.get(byName.get(manifest.name)!)!.map(({ name }) => name) : [];
    return marksOf(text, manifest, alike);
  });
}

function marksOf(text: string, { name, description, body, forModel, warnings }: Manifest, alike: string[]): Mark[] {
  const marks = warnings.map((warning) => at(text, keyIn(warning), keyIn(warning) ?? 'description', warning));
  if (forModel && addsNothing(description, name)) {
    const message = 'The description says no more than the name. Say what the skill does and when to use it.';
    marks.push(at(text, 'description', 'description', message));
  }
  if (alike.length > 0) {
    const message = `Claude can hardly tell it from ${alike.join(', ')}. Say in each description when to choose it, or make them one skill.`;
    marks.push(at(text, 'description', 'alike', message));
  }
  if (estimateTokens(body) > MOST_TOKENS) {
    const isSkipped = body.length > LONGEST_BODY;
    const cost = `Its instructions take about ${count(estimateTokens(body), 'token')}${isSkipped ? ', too many to load' : ''}.`;
    const message = `${cost} Move the details into other files in its folder, which Claude reads when it needs them.`;
    marks.push(at(text, 'name', isSkipped ? 'invalid' : 'size', message));
  }
  return marks;
}

/** The key that one of the parser's complaints is about. */
const keyIn = (complaint: string) => (['name', 'description'] as const).find((key) => complaint.includes(` ${key}`));

/** At a key of the front matter, or else on the file's first line. */
function at(text: string, key: string | undefined, check: Mark['check'], message: string): Mark {
  const frontMatter = /^\s*---.*?^---/msy.exec(text)?.[0] ?? '';
  const found = (key && new RegExp(`^["']?${key}["']?(?=\\s*:)`, 'm').exec(frontMatter)) || /\S.*/.exec(text);
  return { check, message, span: { offset: found?.index ?? 0, length: found?.[0].length ?? 0 } };
}
