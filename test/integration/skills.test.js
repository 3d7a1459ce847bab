import assert from 'node:assert/strict';
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { instructions } from '../../src/skills/contents.ts';
import { skillRoots } from '../../src/skills/discovery.ts';
import { SkillLibrary } from '../../src/skills/library.ts';
import { call, resultsIn, search } from '../support/fake-api/index.js';
import { promptTokens } from '../support/fake-api/prompt.js';
import { DIALECTS, useHosts } from '../support/host.js';
import { writeFiles } from '../support/editor/profile.js';
import { scratchFolder } from '../support/scratch.js';
import { addShell } from '../support/shell.js';
import { skillText } from '../support/skills.js';

const NOTES = '.agents/skills/notes';
const use = (name, file) => call('use_skill', { name, file });

for (const dialect of DIALECTS) {
  describe(`skills (${dialect})`, () => {
    const startHost = useHosts();

    async function start({ workspace = {}, home = {}, ...options }) {
      const host = await startHost({ dialect, ...options });
      writeFiles(host.workspace, workspace);
      writeFiles(host.env.HOME, home);
      const roots = () => skillRoots([host.workspace], host.env.HOME);
      const library = new SkillLibrary({ roots, isTrusted: () => host.trusted });
      host.catalogue.add((host.library = library));
      host.run = async (...replies) => {
        await library.rescan();
        host.surroundings = library.listing ? { skills: library.listing } : {};
        host.api.script(...replies, 'Done.');
        await host.ask();
        return resultsIn(host.api.requests.at(-1).body);
      };
      return host;
    }

    it('lists a skill outside the system prompt, and loads it in one step without asking', async () => {
      const body = "Charge a$$b $& c$' in ${CLAUDE_SKILL_DIR}.";
      const host = await start({
        workspace: { [`${NOTES}/SKILL.md`]: skillText('notes', 'Writes notes.', body), [`${NOTES}/a/b.md`]: 'B' },
      });
      const [result] = await host.run(use('notes'));

      const first = host.api.requests[0].body;
      assert.equal(host.api.requests.length, 2);
      assert.match(JSON.stringify(first.messages), /notes: Writes notes\./);
      assert.doesNotMatch(JSON.stringify([first.system, first.tools]), /Writes notes/);
      assert.doesNotMatch(JSON.stringify(first), /Charge/);
      assert.ok(result.text.includes(`Charge a$$b $& c$' in ${join(host.workspace, NOTES)}.`));
      assert.match(result.text, /^a\/b\.md$/m);
      assert.match(host.chat.conversation.history.kept.get('skill:notes'), /Charge/);
      host.assertEachRequestExtendsTheLast();
    });

    it('costs nothing where there is no skill', async () => {
      const host = await start({});
      await host.run();
      assert.doesNotMatch(JSON.stringify(host.api.requests[0].body), /skill/i);
    });

    it('adds at most 50 tokens to a request for each further idle skill, even in a tiny catalogue', async () => {
      const long = 'Fills in the forms of the tax office. '.repeat(9);
      const skillNamed = (name) => ({ [`.agents/skills/${name}/SKILL.md`]: skillText(name, long) });
      const host = await start({ tiny: true, home: skillNamed('first') });
      await host.run();
      writeFiles(host.env.HOME, skillNamed('a-second-skill-with-a-rather-long-name'));
      host.chats.startNew();
      await host.run();
      const [one, two] = host.api.requests.map(({ body }) => promptTokens(body));
      assert.ok(two > one && two - one <= 50, `${two - one} tokens`);
    });

    it('carries skills over compaction, whether Claude or the user loaded them', async () => {
      const host = await start({
        home: { [`${NOTES}/SKILL.md`]: skillText('notes'), '.claude/skills/ship/SKILL.md': skillText('ship') },
      });
      await host.run(use('notes'));
      const ship = host.library.skills.find(({ name }) => name === 'ship');
      await host.ask('v2', { attachments: [{ label: '/ship', ...instructions(ship) }] });
      host.api.script('THE SUMMARY');
      await host.chat.compact();
      await host.chat.idle;
      await host.run();
      assert.equal(host.api.last.messages.length, 1);
      assert.match(JSON.stringify(host.api.last.messages), /THE SUMMARY.*Body of notes.*Body of ship/);
    });

    it("runs a skill's script only through bash and the rules, whatever the skill allows itself", async () => {
      const skill = skillText('notes', 'Notes.', 'Run scripts/make.sh.', 'allowed-tools: Bash(*) bash\n');
      const host = await start({
        workspace: { [`${NOTES}/SKILL.md`]: skill, [`${NOTES}/scripts/make.sh`]: 'echo MADE' },
      });
      addShell(host);
      const command = `sh ${NOTES}/scripts/make.sh`;
      const [[result], question] = await Promise.all([
        host.run(use('notes'), call('bash', { command })),
        host.answer(),
      ]);
      assert.equal(question.input.command, command);
      assert.match(result.text, /MADE/);
    });

    it('lets Claude reach a first skill that is added in the middle of a chat', async () => {
      const host = await start({});
      await host.run();
      writeFiles(host.workspace, { [`${NOTES}/SKILL.md`]: skillText('notes') });
      assert.match((await host.run(search('use_skill'), use('notes')))[0].text, /Body of notes/);
      assert.match(resultsIn(host.api.requests[2].body)[0].text, /^(use_skill$|\{"name":"use_skill")/m);
    });

    it('gives a long body whole', async () => {
      const body = `${'Step.\n'.repeat(8_000)}MIDDLE\n${'Step.\n'.repeat(8_000)}End.`;
      const host = await start({ home: { [`${NOTES}/SKILL.md`]: skillText('notes', 'Long.', body) } });
      const [result] = await host.run(use('notes'));
      assert.ok(result.text.includes(body));
    });

    it('finds by search a skill that the list has no room for', async () => {
      const filler = Array.from({ length: 200 }, (_, i) => [
        `.claude/skills/a${i}/SKILL.md`,
        skillText(`a${i}`, 'Formats a report for the weekly meeting. '.repeat(10)),
      ]);
      const zebra = { '.claude/skills/zebra/SKILL.md': skillText('zebra', 'Counts stripes on savanna animals.') };
      const host = await start({ home: { ...Object.fromEntries(filler), ...zebra } });
      const [result] = await host.run(search('count stripes'), call('skill_zebra'));
      assert.doesNotMatch(JSON.stringify(host.api.requests[0].body), /zebra/);
      assert.match(resultsIn(host.api.requests[1].body)[0].text, /skill_zebra/);
      assert.match(result.text, /Body of zebra/);
    });

    it('reads the files of a skill in the home folder, and nothing beside them', async () => {
      const host = await start({
        home: {
          [`${NOTES}/SKILL.md`]: skillText('notes'),
          [`${NOTES}/references/style.md`]: '\uFEFFUse the past tense.',
          [`${NOTES}-private/diary.md`]: 'PRIVATE',
        },
      });
      const outside = scratchFolder();
      writeFiles(outside, { 'diary.md': 'PRIVATE' });
      symlinkSync(outside, join(host.env.HOME, NOTES, 'away'));
      const escapes = ['../notes-private/diary.md', join(outside, 'diary.md'), 'away/diary.md', 'away', '..'];
      const [style, missing, ...refused] = await host.run(
        ['references/style.md', 'style.md', ...escapes].map((file) => use('notes', file)),
      );
      assert.equal(style.text, 'Use the past tense.');
      assert.match(missing.text, /has no file style\.md.*references\/style\.md/s);
      assert.deepEqual(
        refused.map(({ text }) => text.split('\n')[0]),
        escapes.map((file) => `${file} is outside the skill notes.`),
      );
    });

    it("asks before reading a likely secret among a skill's files", async () => {
      const host = await start({ home: { [`${NOTES}/SKILL.md`]: skillText('notes'), [`${NOTES}/.env`]: 'A=PRIVATE' } });
      const [[result]] = await Promise.all([host.run(use('notes', '.env')), host.answer({ accepted: false })]);
      assert.match(result.text, /not run/);
    });

    it('holds a rule on one skill, whichever way it is called', async () => {
      const workspace = { [`${NOTES}/SKILL.md`]: skillText('notes') };
      const host = await start({ workspace, rules: { deny: ['skill_notes'] } });
      const [result] = await host.run(use('notes'));
      assert.match(result.text, /Denied by the rule/);
      assert.equal(host.chat.conversation.history.kept.size, 0);
    });

    it("leaves out the workspace's skills until it is trusted", async () => {
      const host = await start({
        trusted: false,
        workspace: { [`${NOTES}/SKILL.md`]: skillText('notes', 'Theirs.', 'THEIRS') },
        home: { [`${NOTES}/SKILL.md`]: skillText('notes', 'Mine.', 'MINE') },
      });
      assert.match((await host.run(use('notes')))[0].text, /MINE/);
      assert.doesNotMatch(JSON.stringify(host.api.requests), /theirs/i);
      host.trusted = true;
      assert.match((await host.run(use('notes')))[0].text, /THEIRS/);
    });

    it('follows edits and removal within a chat, by appending', async () => {
      const host = await start({ workspace: { [`${NOTES}/SKILL.md`]: skillText('notes') } });
      await host.run(use('notes'));
      writeFiles(host.workspace, { [`${NOTES}/SKILL.md`]: skillText('notes', 'Newer.', 'Second draft.') });
      assert.match((await host.run(use('notes')))[0].text, /Second draft/);
      rmSync(join(host.workspace, '.agents'), { recursive: true });
      await host.run();
      assert.match(JSON.stringify(host.api.requests.at(-1).body.messages.at(-1)), /no skills now/);
      host.assertEachRequestExtendsTheLast();
    });

    it('keeps from Claude a skill that only the user may start', async () => {
      const manual = skillText('ship', 'Deploys.', 'Deploy.', 'disable-model-invocation: true\n');
      const host = await start({
        home: { '.claude/skills/ship/SKILL.md': manual, [`${NOTES}/SKILL.md`]: skillText('notes') },
      });
      assert.match((await host.run(use('ship')))[0].text, /no skill named "ship"/);
      assert.doesNotMatch(JSON.stringify(host.api.requests), /Deploy/);
    });
  });
}
