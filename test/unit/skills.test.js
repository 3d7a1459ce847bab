import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { getTokenizer } from '@anthropic-ai/tokenizer';
import { Discovery, skillRoots } from '../../src/skills/discovery.ts';
import { listing } from '../../src/skills/listing.ts';
import { writeFiles } from '../support/editor/profile.js';
import { scratchFolder } from '../support/scratch.js';
import { DESCRIPTIONS, skillText } from '../support/skills.js';

async function scan(files, { prepare, trusted = true } = {}) {
  const base = scratchFolder();
  writeFiles(base, files);
  prepare?.(base);
  const { skills, skipped } = await new Discovery().scan(skillRoots([join(base, 'w')], join(base, 'h')), trusted);
  return { skills, skipped: skipped.map(({ file, reason }) => `${relative(base, file)}: ${reason}`) };
}
const FILE = 'w/.agents/skills/notes/SKILL.md';
const front = (yaml) => `---\n${yaml}\n---\nOne.\n\n---\nTwo.\n`;

describe('reading SKILL.md', () => {
  const clean = front('name: notes\ndescription: "Use for: release notes"');
  const forms = {
    'a clean file': clean,
    'a colon without quotes': front('name: notes\ndescription: Use for: release notes'),
    'a colon in a value of two lines': front('name: notes\ndescription: Use for: release\n  notes\nmetadata:\n  a: b'),
    'a folded description': front('name: notes\ndescription: >\n  Use for:\n  release notes'),
    'a hint in brackets': front('name: notes\nargument-hint: [from] [to]\ndescription: "Use for: release notes"'),
    'a comment': front('# Ours\nname: notes # short\ndescription: "Use for: release notes"'),
    'no name': front('description: "Use for: release notes"'),
    'a name in title case': front('name: Release Notes\ndescription: "Use for: release notes"'),
    CRLF: clean.replaceAll('\n', '\r\n'),
    'a BOM': `\uFEFF${clean}`,
    'UTF-16': Buffer.from(`\uFEFF${clean}`, 'utf16le'),
    'no-break spaces': clean.replaceAll(' ', '\u00A0'),
    'a blank first line': `\n${clean}`,
  };
  for (const [form, text] of Object.entries(forms)) {
    it(`takes ${form}`, async () => {
      const { skills, skipped } = await scan({ [FILE]: text });
      assert.deepEqual(skipped, []);
      assert.deepEqual(
        skills.map(({ name, description, body }) => [name, description, body]),
        [['notes', 'Use for: release notes', 'One.\n\n---\nTwo.']],
      );
    });
  }

  const faults = [
    ['no front matter', '# Notes', /front matter between/],
    ['no description', front('name: notes'), /needs a description/],
    ['broken YAML', front('name: notes\nname: again\ndescription: x'), /not valid YAML.*line 3/],
    ['another encoding', Buffer.from(front('description: café'), 'latin1'), /not in UTF-8/],
    ['too long a body', skillText('notes', 'x', 'y'.repeat(100_001)), /over 100,000 characters/],
    ['too large a file', 'y'.repeat(2 ** 21), /larger than 1 MB/],
  ];
  for (const [fault, text, reason] of faults) {
    it(`skips a skill with ${fault}, says why, and keeps the others`, async () => {
      const { skills, skipped } = await scan({ [FILE]: text, 'w/.agents/skills/ok/SKILL.md': skillText('ok') });
      assert.equal(skills.length, 1);
      assert.equal(skipped.length, 1);
      assert.ok(skipped[0].startsWith(FILE));
      assert.match(skipped[0], reason);
    });
  }

  it("loads a skill whose name differs from its folder's, with a warning", async () => {
    const { skills } = await scan({ [FILE]: skillText('007') });
    assert.deepEqual([skills[0].name, skills[0].warnings], ['007', ["Its name differs from its folder's."]]);
  });
});

describe('finding skills', () => {
  it('looks in three folders of the workspace and of the home folder', async () => {
    const places = ['w', 'h'].flatMap((base) => ['agents', 'claude', 'github'].map((agent) => [base, agent]));
    const files = places.map(([base, agent]) => [`${base}/.${agent}/skills/x/SKILL.md`, skillText(base + agent)]);
    const { skills } = await scan(Object.fromEntries(files));
    assert.deepEqual(
      skills.map(({ name }) => name),
      places.map((place) => place.join('')),
    );
  });

  it("prefers the workspace's skill and reports its namesake, but not a link to it", async () => {
    const prepare = (base) => {
      mkdirSync(join(base, 'w/.claude'));
      symlinkSync('../.agents/skills', join(base, 'w/.claude/skills'));
    };
    const files = { [FILE]: skillText('notes'), 'h/.claude/skills/notes/SKILL.md': skillText('notes', 'x', 'Other.') };
    const { skills, skipped } = await scan(files, { prepare });
    assert.equal(skills[0].scope, 'workspace');
    assert.match(skipped.join('\n'), /^h\/.claude\/skills\/notes\/SKILL.md: Its name is taken by .*SKILL.md.$/);
  });

  it('reports what was meant to be a skill and is none', async () => {
    const files = { 'w/.agents/skills/SKILL.md': '', 'w/.agents/skills/README.md': '', 'w/.agents/skills/a/x.md': '' };
    const { skipped } = await scan(files, { prepare: (base) => symlinkSync('gone', join(base, 'w/.agents/skills/b')) });
    assert.deepEqual(skipped, [
      'w/.agents/skills/SKILL.md: Each skill needs a folder of its own.',
      'w/.agents/skills/a: It has no SKILL.md.',
      'w/.agents/skills/b: It is a link to something that is not there.',
    ]);
  });

  it("says that an untrusted workspace's skills are left out", async () => {
    assert.deepEqual(await scan({ [FILE]: skillText('notes') }, { trusted: false }), {
      skills: [],
      skipped: ['w/.agents/skills: This workspace is not trusted.'],
    });
  });
});

describe('the list of skills', () => {
  it('spends at most 50 tokens on a skill', () => {
    const tokenizer = getTokenizer();
    for (const text of Object.values(DESCRIPTIONS)) {
      const line = listing([{ name: 'pdf-processing', description: text.repeat(9) }]).split('\n')[1];
      assert.ok(line.startsWith(`pdf-processing: ${text.slice(0, 20)}`));
      assert.ok(tokenizer.encode(`${line}\n`).length <= 50, line);
    }
    tokenizer.free();
  });

  it('stops growing, and says how many are left to search', () => {
    const many = (length) => Array.from({ length }, (_, i) => ({ name: `s${i}`, description: 'word '.repeat(99) }));
    const [some, more] = [100, 1_000].map((length) => listing(many(length)).split('\n'));
    assert.deepEqual(some.slice(0, -1), more.slice(0, -1));
    assert.equal(more.at(-1), 'Tool search finds 970 other skills.');
  });
});
