import { getTokenizer } from '@anthropic-ai/tokenizer';
import { skillRoots } from '../../../src/skills/discovery.ts';
import { SkillLibrary } from '../../../src/skills/library.ts';
import { listing } from '../../../src/skills/listing.ts';
import { Entry } from '../../../src/tools/entry.ts';
import { writeFiles } from '../../support/editor/profile.js';
import { scratchFolder } from '../../support/scratch.js';
import { DESCRIPTIONS, skillText } from '../../support/skills.js';

export default async function skills() {
  const tokenizer = getTokenizer();
  const tokens = (text) => tokenizer.encode(text).length;
  const lines = Object.entries(DESCRIPTIONS).map(([language, text]) => {
    const [heading, line] = listing([{ name: 'pdf-processing', description: text.repeat(9) }]).split('\n');
    return { language, heading, line };
  });

  const home = scratchFolder();
  for (let i = 0; i < 200; i++)
    writeFiles(home, { [`.agents/skills/s${i}/SKILL.md`]: skillText(`s${i}`, DESCRIPTIONS.English.repeat(3)) });
  const library = new SkillLibrary({ roots: () => skillRoots([], home), isTrusted: () => true });
  await library.rescan();
  const start = performance.now();
  await library.rescan();
  const rescanMs = performance.now() - start;
  const useSkill = JSON.stringify(new Entry(library.tools()[0]).definition);

  const figures = [
    ...lines.map(({ language, line }) => ({
      figure: `an idle skill in ${language}, tokens`,
      value: tokens(`${line}\n`),
      target: '≤ 50',
    })),
    { figure: 'having any skill, tokens', value: tokens(useSkill + lines[0].heading) },
    { figure: 'the list of 200 skills, tokens', value: tokens(library.listing), target: '≤ 1500' },
    { figure: 'checking 200 skills for changes, ms', value: Math.round(rescanMs) },
  ];
  tokenizer.free();
  return figures;
}
