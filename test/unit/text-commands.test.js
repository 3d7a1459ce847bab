import assert from 'node:assert/strict';
import fc from 'fast-check';
import { diffPreview, inWholeFile } from '../../src/tools/builtin/files/preview.ts';
import { applySplice, carryOver, spliceBetween } from '../../src/tools/builtin/files/splice.ts';
import { numberLines, rewriteFor } from '../../src/tools/builtin/files/text-commands.ts';

const replace = (text, old_str, new_str) => rewriteFor({ command: 'str_replace', old_str, new_str })(text);
const insert = (text, insert_line, insert_text) => rewriteFor({ command: 'insert', insert_line, insert_text })(text);
const create = (text, file_text) => rewriteFor({ command: 'create', file_text })(text);
const texts = fc.array(fc.constantFrom('a', 'b', '\n', '\r\n', '\t', '😀', '😁', '$&')).map((parts) => parts.join(''));
const seeded = { seed: 7, numRuns: 1000 };

describe('str_replace', () => {
  it('matches whatever the line endings, and writes new lines in the local style', () => {
    assert.equal(replace('a\r\nb\r\nc\r\n', 'a\nb', 'x\ny\nz'), 'x\r\ny\r\nz\r\nc\r\n');
    assert.equal(replace('a\nb\n', 'a\r\nb', 'x\r\ny'), 'x\ny\n');
    assert.equal(replace('a\n\tb\r\nc\nd', '\tb', '\tb\n\tB'), 'a\n\tb\r\n\tB\r\nc\nd');
    assert.equal(replace('a\r\nb', 'b', 'b\nc'), 'a\r\nb\r\nc');
  });

  it('keeps the endings of lines that it only quotes', () => {
    assert.equal(replace('a\nb\r\nc\nd\r\n', 'a\nb\nc\nd', 'a\nB\nc\nd'), 'a\nB\r\nc\nd\r\n');
  });

  it('takes dollar signs as text', () => {
    assert.equal(replace('x MARK y', 'MARK', "a$$b $& c$'"), "x a$$b $& c$' y");
  });

  it('deletes when there is no new text', () => {
    assert.equal(replace('keep drop', ' drop'), 'keep');
  });

  it('refuses text that is absent, repeated, overlapping or empty', () => {
    assert.throws(() => replace('a', 'b', ''), /not in the file/);
    assert.throws(() => replace('a\nb\na', 'a', ''), /more than once \(lines: 1, 3\)/);
    assert.throws(() => replace('aaa', 'aa', ''), /more than once/);
    assert.throws(() => replace('a', '', 'b'), /empty/);
    assert.throws(() => replace('a'), /needs old_str/);
  });

  it('leaves every character around the match alone', () => {
    const property = fc.property(texts, texts, texts, (before, after, text) => {
      const result = replace(`${before}<MARK>${after}`, 'MARK', text);
      assert.ok(result.startsWith(`${before}<`) && result.endsWith(`>${after}`));
      assert.equal(result.replaceAll('\r', ''), `${before}<${text}>${after}`.replaceAll('\r', ''));
    });
    fc.assert(property, seeded);
  });
});

describe('insert', () => {
  it('adds whole lines, and keeps the end of the file as it was', () => {
    assert.equal(insert('a\nb\n', 0, 'x'), 'x\na\nb\n');
    assert.equal(insert('a\r\nb\r\n', 1, 'x\ny\n'), 'a\r\nx\r\ny\r\nb\r\n');
    assert.equal(insert('a\nb', 2, 'x\n'), 'a\nb\nx');
    assert.equal(insert('a\n', 1, '\n'), 'a\n\n');
    assert.equal(insert('', 0, 'x\n'), 'x\n');
  });

  it('refuses a line that is not there', () => {
    for (const line of [-1, 3]) assert.throws(() => insert('a\nb\n', line, 'x'), /from 0 to 2/);
  });
});

describe('create', () => {
  it("writes a new file as given, and keeps an old file's line endings", () => {
    assert.equal(create(undefined, 'a\r\nb\n'), 'a\r\nb\n');
    assert.equal(create('old\r\n', 'a\nb\n'), 'a\r\nb\r\n');
  });
});

describe('view', () => {
  it('numbers the lines of a range', () => {
    assert.equal(numberLines('a\r\nb\nc\n'), '1\ta\n2\tb\n3\tc');
    assert.equal(numberLines('a\nb\nc', [2, -1]), '2\tb\n3\tc');
    assert.equal(numberLines('a\nb\nc', [3, 99]), '3\tc');
    for (const range of [
      [0, 1],
      [4, 5],
      [2, 1],
      [1, 2, 3],
    ])
      assert.throws(() => numberLines('a\nb\nc', range), /has 3 lines/);
  });

  it('says where to go on in a long file', () => {
    const [last, note] = numberLines('some text\n'.repeat(20_000)).split('\n').slice(-2);
    assert.equal(note, `[The file has 20,000 lines. Go on with view_range [${parseInt(last) + 1}, -1].]`);
  });
});

describe('spliceBetween', () => {
  it('leads from one text to the other without splitting a character or a line ending', () => {
    const property = fc.property(texts, texts, (before, after) => {
      const splice = spliceBetween(before, after);
      assert.equal(applySplice(before, splice), after);
      assert.ok(splice.text.isWellFormed());
      for (const edge of [splice.start, splice.end]) assert.notEqual(before.slice(edge - 1, edge + 1), '\r\n');
    });
    fc.assert(property, seeded);
  });
});

describe('carryOver', () => {
  it('keeps changes to other lines, even the next ones', async () => {
    assert.equal(await carryOver('a\nb\nc\n', 'a\nB\nc\n', 'new\nA\nb\nC\n'), 'new\nA\nB\nC\n');
    assert.equal(await carryOver('a\nb\nc\n', 'a\nc\n', 'a\nb\nc\nd\n'), 'a\nc\nd\n');
    assert.equal(await carryOver('a\nb\n', 'a\nb\nc\n', 'A\nb\n'), 'A\nb\nc\n');
    assert.equal(await carryOver('a\nb\nc\nd\ne\n', 'A\nb\nc\nd\nE\n', 'a\nb\nmine\nd\ne\n'), 'A\nb\nmine\nd\nE\n');
  });

  it('gives up where both changed a line or added one at the same place', async () => {
    assert.equal(await carryOver('a\nb 1\nc\n', 'a\nb 2\nc\n', 'a\nb 1 // mine\nc\n'), undefined);
    assert.equal(await carryOver('a\nc\n', 'a\nb\nc\n', 'a\nb\nc\nd\n'), undefined);
    assert.equal(await carryOver('a\nb\nc\n', 'a\nB\nc\n', 'a\nc\n'), undefined);
    assert.equal(await carryOver('', 'a\n', 'mine\n'), undefined);
  });

  it('never loses a line that someone else wrote', async () => {
    const lines = fc.array(fc.constantFrom('a\n', 'b\n', 'ab\n', '\n'), { maxLength: 8 });
    const property = fc.asyncProperty(lines, lines, fc.nat(8), async (before, after, at) => {
      const merged = await carryOver(before.join(''), after.join(''), before.toSpliced(at, 0, 'mine\n').join(''));
      if (merged !== undefined) assert.equal(merged.replace(/(?<=^|\n)mine\n/, ''), after.join(''));
    });
    await fc.assert(property, seeded);
  });
});

describe('diffPreview', () => {
  it('keeps only the changed region of a large file', () => {
    const before = Array.from({ length: 5000 }, (_, i) => `line ${i + 1}\n`).join('');
    const preview = diffPreview('f', before, before.replace('line 2500\n', 'line changed\n'));
    assert.equal(preview.firstLine, 2496);
    assert.match(preview.before, /^line 2496\n(line \d+\n){8}line 2505\n$/);
    assert.equal(preview.after, preview.before.replace('2500', 'changed'));
  });

  it('is set back into its file, unless that has changed there', () => {
    const before = 'same\r\n'.repeat(2000);
    for (const after of [`${before}last`, `first\n${before}`, `${before.slice(0, 6000)}x${before.slice(6000)}`]) {
      const preview = diffPreview('f', before, after);
      const whole = { kind: 'diff', path: 'f', before, after };
      assert.deepEqual([inWholeFile(preview, 'before', before), inWholeFile(preview, 'after', after)], [whole, whole]);
      assert.equal(inWholeFile(preview, 'after', before), preview);
    }
  });

  it('stays small on one enormous line', () => {
    const padding = 'x'.repeat(1e6);
    const { before, after } = diffPreview('f', `${padding}old${padding}`, `${padding}new${padding}`);
    assert.ok(before.length < 3000);
    assert.equal(after, before.replace('old', 'new'));
  });
});
