import assert from 'node:assert/strict';
import fc from 'fast-check';
import { fillCommand } from '../../src/custom-tools/command.ts';
import { parseEntry } from '../../src/custom-tools/entry.ts';
import { fillRequest } from '../../src/custom-tools/request.ts';
import { Filling, Parameters } from '../../src/custom-tools/template.ts';
import { ToolError } from '../../src/tools/tool.ts';
import { entry } from '../support/custom-tools.js';

const runs = (...command) => entry('t', ['a', 'b?'], { command });
const sends = (http) => entry('t', ['a', 'b?'], { http });
const withSchema = (input_schema, rest) => ({ ...runs('x'), input_schema, ...rest });

/** The words or the request of a call. Each variable comes to SECRET. */
function fill(written, input) {
  const { definition, action } = parseEntry(written);
  const expand = (text) => text.replace(/\$\{.*?\}/g, 'SECRET');
  const filling = new Filling(new Parameters(definition.inputSchema), input, expand);
  return action.http ? fillRequest(action.http, filling) : fillCommand(action.command, filling);
}

describe("a custom tool's entry", () => {
  const closed = (properties) => ({ type: 'object', properties, additionalProperties: false });
  const faults = [
    [null, /must be an object/],
    [{ ...runs('x'), name: 'my tool' }, /"name" must be/],
    [{ ...runs('x'), name: 'github__create_issue' }, /single underscores/],
    [{ ...runs('x'), name: 'call_tool' }, /Claude's own tools/],
    [{ ...runs('x'), description: ' ' }, /"description" must be/],
    [{ ...runs('x'), inputSchema: {} }, /"inputSchema" is not one of.*input_schema/],
    [{ ...runs('x'), timeout: 0 }, /"timeout" must be/],
    [entry('t', []), /needs a "command" or "http"\./],
    [{ ...runs('x'), http: {} }, /not both/],
    [{ ...runs(), command: 'git status' }, /must be a list.*No shell/],
    [runs(), /must name a program/],
    [runs('${arg:a}'), /must name a program/],
    [runs('x', '${arg:c}'), /\$\{arg:c\}, which is not a property/],
    [runs('x', '{{a}}'), /write the argument as \$\{arg:a\}/],
    [runs('x', '--${arg:a}'), /spell an option/],
    [runs('x', '-m', '${arg:b}', 'y'), /\["-m", "\$\{arg:b\}"\]/],
    [{ ...runs('x'), cwd: '${arg:a}' }, /"cwd" cannot/],
    ...[
      ['sh', '-c', 'echo ${arg:a}'],
      ['/bin/bash', '-o', 'pipefail', '-ec', '${arg:a}'],
      ['docker', 'exec', 'box', 'sh', '-c', 'cat ${arg:a}'],
      ['env', 'python3', '-c', 'print("${arg:a}")'],
      ['node', '--eval=f(${arg:a})'],
      ['ssh', 'box', 'cat', '${arg:a}'],
      ['cmd.exe', '/c', 'type', '${arg:a}'],
      ['awk', '/${arg:a}/', 'file'],
    ].map((command) => [runs(...command), /would be run as code/]),
    ...[
      'https://${arg:a}/x',
      'https://example.test${arg:a}',
      'https://example.test:${arg:a}/',
      '${env:BASE}${arg:a}',
    ].map((url) => [sends({ url }), /part of the host/]),
    [sends({ url: 'file:///x' }), /must start with http/],
    [sends({ url: 'https://example.test/${arg:b}' }), /required or have a default/],
    [sends({ url: 'https://example.test/', body: {} }), /GET request cannot have/],
    [sends({ url: 'https://example.test/', method: 'POST', body: '{"a":"${arg:a}"}' }), /an object or a list/],
    [withSchema({ type: 'string' }), /type "object"/],
    [{ ...runs('x'), input_examples: [{ a: 'x' }, { a: 1 }] }, /Example 2 does not fit/],
    [{ ...runs('x'), strict: true }, /"additionalProperties": false/],
    [withSchema(closed({ n: { type: 'integer', minimum: 1 } }), { strict: true }), /cannot use "minimum"/],
    [withSchema(closed({ next: { $ref: '#' } }), { strict: true }), /recursive/],
    [{ ...runs('x'), defer_loading: true, cache_control: { type: 'ephemeral' } }, /cannot have "defer_loading"/],
  ];
  for (const [written, reason] of faults) {
    it(`is refused with ${reason}: ${JSON.stringify(written?.command ?? written?.http)}`, () =>
      assert.throws(() => parseEntry(written), reason));
  }

  it('may give arguments to a script as data', async () => {
    for (const command of [
      ['sh', '-c', 'cat "$1"', 'sh', '${arg:a}'],
      ['python3', 'tool.py', '-c', '${arg:a}'],
      ['node', '--test', '${arg:a}'],
      ['gh', 'run', 'watch', '${arg:a}'],
      ['awk', '{print}', '${arg:a}'],
    ]) {
      assert.deepEqual(await fill(runs(...command), { a: 'A' }), command.with(-1, 'A'));
    }
  });

  it('leaves out what goes with a missing argument, and fills in defaults', async () => {
    const command = runs('x', ['-m', '${arg:b}'], '--b=${arg:b}', '${arg:b}', '${arg:a}');
    assert.deepEqual(await fill(command, { a: 'A' }), ['x', 'A']);
    assert.deepEqual(await fill(command, { a: 'A', b: '' }), ['x', '-m', '', '--b=', '', 'A']);
    command.input_schema.properties.b.default = 'B';
    assert.deepEqual(await fill(command, { a: 'A' }), ['x', '-m', 'B', '--b=B', 'B', 'A']);

    const http = { method: 'put', url: 'https://example.test/?b=${arg:b}&c=1', headers: { B: '${arg:b}' } };
    const body = { list: ['${arg:a}', '${arg:b}'], text: 'is ${arg:a}', b: 'is ${arg:b}', none: null };
    assert.deepEqual(await fill(sends({ ...http, body }), { a: 7 }), {
      method: 'PUT',
      url: 'https://example.test/?c=1',
      headers: {},
      body: '{"list":[7],"text":"is 7","none":null}',
    });
  });

  it('lets an argument be an option only where the entry lists it', async () => {
    const command = runs('x', '${arg:a}', '--', '${arg:b}');
    command.input_schema.properties.a.enum = ['--staged'];
    assert.deepEqual(await fill(command, { a: '--staged' }), ['x', '--staged', '--']);
    await assert.rejects(fill(command, { a: '--staged', b: '--staged' }), /"b" cannot start with a dash/);
  });
});

describe('arguments stay data', () => {
  const awkward = [
    '-',
    '--',
    ' ',
    '.',
    '..',
    '/',
    '\\',
    '?',
    '#',
    '&',
    '=',
    '@',
    ':',
    '%2e',
    '%',
    '"',
    "'",
    '\n',
    '\0',
    '\uD800',
    '$(x)',
    '$&',
    '${input:key}',
    '${arg:b}',
    '$HOME',
    '~/',
  ];
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom(...awkward), fc.string({ unit: 'binary', maxLength: 2 })),
    maxLength: 4,
  });

  /** Each call is either refused or passes `check`, and most are not refused. */
  async function holds(written, check) {
    let passed = 0;
    const property = fc.asyncProperty(text, text, async (a, b) => {
      const filled = await fill(written, { a, b, undeclared: 'x' }).catch((error) =>
        assert.ok(error instanceof ToolError, error),
      );
      if (filled) check(filled, a.toWellFormed(), b.toWellFormed(), passed++);
    });
    await fc.assert(property, { seed: 4, numRuns: 3_000 });
    assert.ok(passed > 1_500 && passed < 3_000, `${passed} passed`);
  }

  it('in a command, where they add no word and no option', () =>
    holds(runs('x', '${arg:a}', '--b=${arg:b}', '${arg:b}${arg:a}.txt', '${input:key}'), (words, a, b) => {
      assert.deepEqual(words, ['x', a, `--b=${b}`, `${b}${a}.txt`, 'SECRET']);
      assert.equal(words.filter((word) => word.startsWith('-')).length, 1);
    }));

  it("in a URL, where they change neither the host nor the path's structure", () =>
    holds(
      sends({ url: 'https://example.test/v1/${arg:a}/.${arg:a}/end?q=${arg:a}&key=${input:key}' }),
      ({ url }, a, b) => {
        const { origin, pathname, searchParams, hash } = new URL(url);
        assert.deepEqual([origin, hash], ['https://example.test', '']);
        assert.deepEqual(pathname.split('/').map(decodeURIComponent), ['', 'v1', a, `.${a}`, 'end']);
        assert.ok(a && !a.split(/[/\\]/).includes('..'));
        assert.deepEqual(
          [...searchParams],
          [
            ['q', a],
            ['key', 'SECRET'],
            ['b', b],
          ],
        );
      },
    ));

  it('in a body, where they add no field', () =>
    holds(
      sends({ method: 'POST', url: 'https://example.test/${arg:a}', body: { b: '<${arg:b}>' } }),
      ({ body }, _, b) => assert.deepEqual(JSON.parse(body), { b: `<${b}>` }),
    ));
});
