import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { Judge, offer } from '../support/judge.js';
import { scratchFolder } from '../support/scratch.js';

const bash = (...patterns) => patterns.map((pattern) => `bash(${pattern})`);
const EVERYDAY = bash('pwd', 'git log *', 'git commit *', 'head *', 'cat *', 'echo *', 'CI=1 npm test *', 'cp *');
const commit = (message) => `git commit -m "$(cat <<'EOF'\n${message}\nEOF\n)"`;

function expect(action, rules, commands) {
  for (const command of commands) {
    it(`${action}: ${JSON.stringify(command.slice(0, 80))}`, async () => {
      const judge = new Judge(rules);
      mkdirSync(join(judge.workspace, 'src'));
      for (const file of ['.env', 'src/tls.key', 'a.sqlite']) writeFileSync(join(judge.workspace, file), '');
      symlinkSync(judge.root, join(judge.workspace, 'out'));
      symlinkSync('.env', join(judge.workspace, 'link'));
      const verdict = await judge.command(command);
      assert.equal(verdict.action, action, verdict.reason);
    });
  }
}

describe('shell rules', function () {
  this.timeout(120_000);

  describe('everyday forms', () =>
    expect('allow', { allow: EVERYDAY }, [
      'git log',
      'git log | head -3',
      'pwd && git log -1 || echo none; pwd\npwd',
      'git log 2>&1 | head',
      'pwd >/dev/null 2>/dev/null',
      'echo a >&2',
      '(pwd; { pwd; })',
      '"git" l\\og',
      'cd src && pwd',
      'cd src && pwd && cd .. && pwd',
      'cp .vscode/settings.json a',
      commit('Use `a` (see #12: it helps!)'),
      'CI=1 npm test -- -t "a b"',
      'pwd; echo $?',
      'pwd # && touch marker',
      "echo '$(touch marker); > a'",
      'cat src/*.ts',
      'echo process.env',
      'cat .env.example',
      'cat .vscode/settings.json',
      'git log HEAD~3 @{u}',
      commit('fix(parser): keep `$HOME` and "quotes"\n\nIgnore .env too.'),
      commit("1) Don't crash"),
      "git commit -F - <<'EOF'\n$(touch marker)\nEOF",
    ]));

  describe('what is joined to an allowed command, or hidden in it', () =>
    expect('ask', { allow: EVERYDAY }, [
      ...['&&', '||', ';', '|', '|&', '&', '\n'].map((joint) => `pwd ${joint} touch marker.txt`),
      'pwdx',
      'pwd -P',
      'git logs',
      './pwd',
      'git -c a=b log',
      'echo $(pwd)',
      'echo `pwd`',
      'echo "$(pwd)"',
      'cat <(pwd)',
      'echo $HOME',
      'echo ${a:=b}',
      'echo $((1))',
      'echo {a,b}',
      "echo $'a'",
      'pwd > a',
      'pwd >> a',
      'pwd &> a',
      'pwd >& a',
      'cat < a',
      '{ pwd; } > a',
      'pwd {fd}>/dev/null',
      'pwd >&199',
      'A=1 pwd',
      'CI=2 npm test',
      'CI=1 A=1 npm test',
      'A=1; pwd',
      'export A=1; pwd',
      'pwd() { echo; }; pwd',
      'for PATH in a; do pwd; done',
      '[[ -f a ]]',
      'echo "open',
      'pwd &&',
      'pwd\r',
      'pw?',
      `cat *'${'\\'.repeat(4)}'`,
      'cat <<EOF\n$(touch marker)\nEOF',
      'cd .. && pwd',
      'cd src; cd .. && pwd',
      'cd src || cd .. && pwd',
      'cd src && cd ../.. && pwd',
      'cd out && pwd',
      'cd && pwd',
      'cd - && pwd',
      'cd ~ && pwd',
      `echo ${'a'.repeat(100_000)}`,
      'git commit -m "$(cat <<EOF\n$(touch marker)\nEOF\n)"',
      `git commit -m "$(cat <<'EOF'\na\nEOF\ntouch marker\n)"`,
      commit(') $(touch marker) ('),
    ]));

  describe('an allowed command that names a secret, or changes a governing file', () =>
    expect('ask', { allow: [...EVERYDAY, 'bash'] }, [
      'cat .env',
      'cat .e"n"v',
      'cat .en*',
      'cat link',
      'cat */*.key',
      'cd src && cat tls.key',
      'git log -p HEAD:.env',
      'cat --file=.env',
      'cat < .env',
      'cp a .vscode/settings.json',
      'echo a > .git/hooks/pre-commit',
      'cd .git && cp a config',
      'cp a/.mcp.json .',
      'cp -t .vscode a',
      'sh -c "echo a > .mcp.json"',
      'sed -Ei s/a/b/ .mcp.json',
      'git checkout main -- .mcp.json',
      'prettier --write .mcp.json',
      'sort -o .mcp.json a',
    ]));

  describe('deny rules', () => {
    const rules = {
      allow: ['bash'],
      deny: [...bash('touch *', 'git push --force *'), 'read(*.sqlite)', 'edit(dist/**)'],
    };
    expect('deny', rules, [
      'touch a',
      'pwd && touch a',
      'echo $(touch a)',
      'echo "`touch a`"',
      'cat <(touch a)',
      'A=1 touch a 2>&1',
      '/usr/bin/touch a',
      "'to'uch a",
      "$'\\x74ouch' a",
      'f() { touch a; }',
      'for a in b; do touch a; done',
      'cat <<EOF\n$(touch a)\nEOF',
      'env A=1 nice -n 5 touch a',
      'echo a | xargs touch',
      'find . -exec touch {} +',
      'sh -c "pwd; touch a"',
      'eval touch a',
      `env bash -lc 'sh -c "touch a"'`,
      'git -C src push origin main --force',
      'cat a.sqlite',
      'echo a > dist/a.js',
      'echo ${a:-$(touch a)}',
    ]);
    expect('allow', rules, ['echo touch a', 'git push origin', 'git commit -m "git push --force"', commit('touch a')]);
    expect('ask', rules, ['$PROGRAM a', '{touch,a}', `echo ${'$('.repeat(20_000)}touch a${')'.repeat(20_000)}`]);
  });

  describe('a rule for the whole tool', () =>
    expect('allow', { allow: ['bash'] }, ['echo $HOME > a.txt', 'cd /', 'sed -n 1p .mcp.json']));

  it('names each rule that decided', async () => {
    const { reason } = await new Judge({ allow: EVERYDAY }).command('git log | head -3');
    assert.equal(reason, 'Allowed by the rule bash(git log *). Allowed by the rule bash(head *)');
  });

  it('allows nothing by rule for another shell or in an untrusted workspace, and still denies', async () => {
    const judge = new Judge({ allow: ['bash', ...EVERYDAY], deny: bash('touch *') });
    const other = await judge.command('pwd', { shell: 'other' });
    assert.deepEqual([other.action, other.offers], ['ask', []]);
    assert.equal((await judge.command('touch a', { shell: 'other' })).action, 'deny');
    judge.trusted = false;
    assert.match((await judge.command('pwd')).reason, /not trusted/);
  });

  describe('"Always allow"', () => {
    for (const [command, saved] of [
      ['git status --short | wc -l', 'bash(git status *) and bash(wc *)'],
      ['cd src && npm run build -- --watch 2>&1', 'bash(npm run build *)'],
      ['gh pr create --title "A b"', 'bash(gh pr create *)'],
      ['git stash list', 'bash(git stash list *)'],
      ['CI=1 npm test', 'bash(CI=1 npm test *)'],
      ['grep todo src', 'bash(grep *)'],
      ['npx vitest run', 'bash(npx vitest *)'],
      [commit('Fix it'), 'bash(git commit *)'],
      ['node build.js', 'bash(node build.js)'],
      ["python3 -c 'print(2 * 3)'", "bash(python3 -c 'print(2 * 3)')"],
      ...[
        'rm -r dist',
        'git -C src log',
        'git push origin main',
        'git checkout main',
        'git branch -a',
        'git stash drop',
        'gcloud compute instances list',
        'npm exec a',
        'npx tsx a.ts',
        'uv run a.py',
        'docker run a',
        'gh api a',
        'npm run',
      ].map((exact) => [exact, `bash(${exact})`]),
      ...['echo pwd | sh', 'ls | xargs wc', 'sudo ls', 'node', 'pwd > a.txt', 'echo $HOME'].map((whole) => [
        whole,
        `exactly “${whole}”`,
      ]),
    ]) {
      it(`saves ${saved}`, async () => {
        const judge = new Judge();
        const always = offer(await judge.command(command), 'Always allow');
        assert.equal(always.detail, `Allows ${saved} in this workspace`);
        always.accept();
        assert.equal((await judge.command(command)).action, 'allow');
      });
    }

    it('always makes the same command pass, and nothing joined to it', async () => {
      const word = fc.string({ unit: fc.constantFrom(...'ab -=*?[]\'"\\$#;(){}~:!é\n'.split('')), maxLength: 6 });
      const quoted = word.map((text) => `'${text.replaceAll("'", "'\\''")}'`);
      const program = fc.constantFrom('git', 'node', 'rm', 'ls', 'xargs', 'A=1 make', "'a b'");
      await fc.assert(
        fc.asyncProperty(program, fc.array(fc.oneof(quoted, word), { maxLength: 3 }), async (name, args) => {
          const judge = new Judge();
          const command = [name, ...args].join(' ');
          offer(await judge.command(command), 'Always allow').accept();
          assert.equal((await judge.command(command)).action, 'allow');
          assert.equal((await judge.command(`touch marker; ${command}`)).action, 'ask');
        }),
        { seed: 3, numRuns: 400 },
      );
    });
  });

  describe('against what bash really does', () => {
    // The only programs on PATH are `good` and `other`, which note that they ran.
    const [programs, log] = [scratchFolder(), join(scratchFolder(), 'log')];
    for (const name of ['good', 'other'])
      writeFileSync(join(programs, name), `#!/bin/sh\necho ${name} >> '${log}'\n`, { mode: 0o755 });
    const run = (script, cwd) => {
      rmSync(log, { force: true });
      spawnSync('/bin/bash', ['--norc', '-c', script], { cwd, env: { PATH: programs }, input: '' });
      return existsSync(log) ? readFileSync(log, 'utf8') : '';
    };

    const { script } = fc.letrec((tie) => ({
      script: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom('good', 'good a', 'other', 'o"th"er a', '\\other', 'A=1 other', 'good 2>&1', 'good > file'),
        fc
          .tuple(tie('script'), fc.constantFrom(' && ', ' || ', '; ', ' | ', '\n', ' & ', ' # '), tie('script'))
          .map((parts) => parts.join('')),
        fc
          .tuple(
            fc.constantFrom(
              '( @ )',
              '{ @\n}',
              'good $( @ )',
              'good "$( @ )"',
              'good `@`',
              "good '@'",
              'good "@"',
              'good <(@)',
              'good <<E\n$( @ )\nE\ngood',
              "good <<'E'\n@\nE\ngood",
              'if @\nthen good; fi',
              'A=$( @ ) good',
            ),
            tie('script'),
          )
          .map(([form, inner]) => form.replace('@', () => inner)),
      ),
    }));
    const noise = fc.array(
      fc.constantFrom(...' \n\\\'"`$(){};&|#<>'.split(''), 'good', ' other', '<<E', '\nE\n', '$('),
      {
        maxLength: 9,
      },
    );

    it('allows nothing that runs another program or writes a file', async () => {
      const judge = new Judge({ allow: bash('good *') });
      let allowed = 0;
      await fc.assert(
        fc.asyncProperty(
          fc.oneof(
            script,
            noise.map((bits) => `good ${bits.join('')}`),
          ),
          async (text) => {
            if ((await judge.command(text)).action !== 'allow') return;
            allowed++;
            assert.doesNotMatch(run(text, judge.workspace), /other/);
            assert.deepEqual(readdirSync(judge.workspace), []);
          },
        ),
        { seed: 4, numRuns: 2500 },
      );
      assert.ok(allowed > 300, `${allowed} scripts were allowed`);
    });

    it('denies all that runs a denied program', async () => {
      const judge = new Judge({ allow: ['bash'], deny: bash('other *') });
      let denied = 0;
      await fc.assert(
        fc.asyncProperty(script, async (text) => {
          if (!run(text, judge.workspace).includes('other')) return;
          denied++;
          assert.equal((await judge.command(text)).action, 'deny');
        }),
        { seed: 5, numRuns: 400 },
      );
      assert.ok(denied > 100, `${denied} scripts ran it`);
    });
  });
});
