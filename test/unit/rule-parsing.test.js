import assert from 'node:assert/strict';
import fc from 'fast-check';
import { ACTIONS, parseRules, ruleLists } from '../../src/permissions/rules.ts';
import { fitsWildcard } from '../../src/permissions/wildcard.ts';
import { Judge } from '../support/judge.js';

const problemWith = (rule) => parseRules({ allow: [], ask: [], deny: [rule] }).malformed[0]?.problem;

describe('reading rules', () => {
  for (const [rule, problem] of [
    ['Bash(rm *)', /Write server\/tool/],
    ['edit', /edit\(\*\*\)/],
    ['mcp__github__delete_repo', /as server\/tool/],
    ['bash(rm:*)', /with a space/],
    [`read(*${'\\'.repeat(4)})`, /backslashes/],
    ['bash()', /empty/],
    ['bash(a && b)', /one command/],
    ['read(!src/**)', /negated/],
    ['read({a,b)', /Missing closing/],
    ['read([z-a])', /out of order/],
    [`read(${'a*'.repeat(40_000)})`, /over 2,000 characters/],
    [{ tool: 'a/b', arguments: {} }, /Write server\/tool/],
    [7, /Write server\/tool/],
  ]) {
    it(`says what is wrong with ${JSON.stringify(rule).slice(0, 40)}`, () => assert.match(problemWith(rule), problem));
  }

  it('asks for everything while a restriction is malformed, and drops a malformed allow rule', async () => {
    const judge = new Judge({ allow: ['bash', 'Bash(ls)'] });
    assert.equal((await judge.command('ls')).action, 'allow');
    judge.rules.deny = ['Bash(rm *)'];
    assert.match((await judge.command('ls')).reason, /until the deny rule "Bash\(rm \*\)" is mended/);
  });

  it('adds up the scopes, takes allow from the user alone, and reports a misspelt list', () => {
    const lists = ruleLists([
      { scope: 'user', value: { allow: ['a'], deny: 'b' } },
      { scope: 'workspace', value: { allow: ['c'], ask: ['d'], deny: ['e'], denny: ['f'] } },
    ]);
    assert.deepEqual(lists, { allow: ['a'], ask: ['d'], deny: ['b', 'e', { denny: ['f'] }] });
    assert.equal(parseRules(lists).malformed.length, 1);
  });

  it("holds a restriction that is written in another host's way, and allows nothing by it", async () => {
    const denying = new Judge({ allow: ['bash'], deny: ['bash(git push:*)', 'bash(npm run db:*)'] });
    for (const command of ['git push origin', 'npm run db:drop'])
      assert.equal((await denying.command(command)).action, 'deny', command);
    assert.equal((await denying.command('git pull')).action, 'allow');
    assert.equal((await new Judge({ allow: ['bash(git push:*)'] }).command('git push origin')).action, 'ask');
  });

  it('takes round brackets in a glob for part of a name', async () => {
    const judge = new Judge({ allow: ['edit(app/(shop)/**)', 'edit(@(a|b).ts)'], deny: ['read(**/(admin)/**)'] });
    const paths = ['app/(shop)/a.ts', 'app/shop/a.ts', 'b.ts', 'app/(admin)/a.ts'];
    const verdicts = await Promise.all(paths.map((path) => judge.file('edit', path)));
    assert.deepEqual(
      verdicts.map(({ action }) => action),
      ['allow', 'ask', 'allow', 'deny'],
    );
  });

  it('matches stars as a regular expression would, and is not held up by many', () => {
    const text = (letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 7 });
    const property = fc.property(text('ab*'), text('ab'), (pattern, name) => {
      assert.equal(fitsWildcard(pattern.split('*'), name), new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(name));
    });
    fc.assert(property, { seed: 8, numRuns: 5000 });
    assert.equal(fitsWildcard(`${'*a'.repeat(40)}b`.split('*'), 'a'.repeat(100)), false);
  });

  describe('fuzzed', () => {
    const noise = fc.string({
      unit: fc.constantFrom(...'ab/*?[]{}(),!@+|~.:-=$\\\'"#&; \n\0é'.split(''), '😀', '**', '..'),
      maxLength: 12,
    });
    const rule = fc.oneof(
      noise,
      fc.jsonValue({ maxDepth: 2 }),
      fc.record({ tool: noise, args: fc.jsonValue({ maxDepth: 1 }) }),
      {
        weight: 6,
        arbitrary: fc
          .tuple(fc.constantFrom('bash', 'read', 'edit'), noise)
          .map(([kind, inside]) => `${kind}(${inside})`),
      },
    );

    it('either takes a rule or reports it, and gives a verdict that no restriction has loosened', async () => {
      const judge = new Judge();
      const strictness = async (rules, ask) => {
        judge.rules = { allow: [], ask: [], deny: [], ...rules };
        return ACTIONS.length - ACTIONS.indexOf((await ask()).action);
      };
      const property = fc.asyncProperty(rule, rule, noise, async (allowing, restricting, text) => {
        const { allow, malformed } = parseRules({ allow: [allowing], ask: [], deny: [] });
        assert.equal(allow.length + malformed.length, 1);
        for (const ask of [() => judge.command(`a ${text}`), () => judge.file('edit', `./${text}`)]) {
          const loose = await strictness({ allow: [allowing] }, ask);
          const asking = await strictness({ allow: [allowing], ask: [restricting] }, ask);
          const denying = await strictness({ allow: [allowing], deny: [restricting] }, ask);
          assert.ok(loose <= asking && asking <= denying);
        }
      });
      await fc.assert(property, { seed: 9, numRuns: 500 });
    }).timeout(120_000);

    it('reads any value of the setting', () => {
      const value = fc.oneof(
        fc.jsonValue(),
        fc.dictionary(fc.constantFrom(...ACTIONS), fc.oneof(rule, fc.array(rule))),
      );
      const property = fc.property(value, (written) => {
        assert.deepEqual(parseRules(ruleLists([{ scope: 'workspace', value: written }])).allow, []);
      });
      fc.assert(property, { seed: 10, numRuns: 2000 });
    });
  });
});
