import assert from 'node:assert/strict';
import { imageMeta } from 'image-meta';
import { ResultStore } from '../../src/tools/results/store.ts';
import { textResult } from '../../src/tools/tool.ts';
import { call, resultsIn } from '../support/fake-api/index.js';
import { testTool, useHosts } from '../support/host.js';
import { makeImage } from '../support/images.js';
import { scratchFolder } from '../support/scratch.js';

const rules = { allow: ['test/*'] };
const giving = (text, options) => testTool('big', async () => textResult(text), options);
const handleIn = (body) => /stored as (\w+)/.exec(JSON.stringify(body.messages))[1];

describe('big results', () => {
  const start = useHosts();

  async function readStored(text, input) {
    const host = await start({ rules, tools: [giving(text)] });
    host.api.script(call('test__big'), (body) => call('read_result', { handle: handleIn(body), ...input }));
    await host.ask();
    const [preview, answer] = host.api.requests.slice(1).map(({ body }) => resultsIn(body)[0]);
    return { preview: preview.text, answer };
  }

  it('delivers a 1,400-line source file in one piece', async () => {
    const source = 'export const value = compute(input, 42);\n'.repeat(1400);
    const host = await start({ rules, tools: [giving(source)] });
    host.api.script(call('test__big'));
    await host.ask();
    assert.equal(resultsIn(host.api.last)[0].text, source);
  });

  it('shows the shape of big JSON, and answers a query on all of it', async () => {
    const rows = Array.from({ length: 30_000 }, (_, id) => ({ id, tags: ['a'], owner: id % 2 ? { name: 'x' } : null }));
    const { preview, answer } = await readStored(JSON.stringify({ rows }), {
      query: 'data.rows.filter((row) => row.owner).length',
    });
    assert.match(
      preview,
      /JSON shape: \{rows: \[\{id: number, tags: \[string\], owner: null\|\{name: string\}\}\]×30000\}/,
    );
    assert.ok(preview.length < 2_000);
    assert.equal(answer.text, '15000');
  });

  it('keeps the digits of a 64-bit id in a query', async () => {
    const { answer } = await readStored(`{"id":9223372036854775001,"pad":"${'1'.repeat(70_000)}"}`, {
      query: 'data.id',
    });
    assert.equal(answer.text, '9223372036854775001');
  });

  it('greps 10 MB on one line, saying where the match is', async () => {
    const { preview, answer } = await readStored(`${'a'.repeat(5e6)}NEEDLE${'b'.repeat(5e6)}`, { grep: 'needle' });
    assert.match(preview, /9,995,506 characters missing, from offset 3000/);
    assert.match(answer.text, /^1 of 1 matches\noffset 4999900: a{100}NEEDLEb+$/);
  });

  it('pages without splitting an emoji', async () => {
    const { answer } = await readStored('😀'.repeat(40_000), { offset: 2, length: 5 });
    assert.equal(answer.text, '😀😀\n[Next offset: 6 of 80000]');
  });

  it('gives a broken pattern back as an error', async () => {
    const { answer } = await readStored('x'.repeat(70_000), { grep: '(' });
    assert.equal(answer.is_error, true);
    assert.match(answer.text, /SyntaxError/);
  });

  it('holds a round of results to one budget, and a tool to its own limit', async () => {
    const host = await start({
      rules,
      tools: [giving('x'.repeat(55_000)), giving('y'.repeat(200_000), { name: 'roomy', resultLimit: 250_000 })],
    });
    host.api.script([call('test__big'), call('test__big'), call('test__big')], call('test__roomy'));
    await host.ask();
    const whole = host.api.requests
      .slice(1)
      .map(({ body }) => resultsIn(body).map(({ text }) => !text.includes('stored as')));
    assert.deepEqual(whole, [[true, true, false], [true]]);
  });

  it('evicts the oldest past the quota, and its handle says so', () => {
    const store = new ResultStore(scratchFolder(), 150);
    const [first, second] = ['a', 'b'].map((letter) => store.put(letter.repeat(100)));
    assert.equal(store.get(second), 'b'.repeat(100));
    assert.throws(() => store.get(first), /evicted/);
    assert.throws(() => store.get('../log.jsonl'), /No result is stored/);
  });
});

describe('images in results', () => {
  const start = useHosts();

  async function sent(...images) {
    const tool = testTool('shot', async () => ({ content: images.map((data) => ({ type: 'image', data })) }));
    const host = await start({ rules, tools: [tool] });
    host.api.script(call('test__shot'));
    await host.ask();
    return resultsIn(host.api.last)[0].content.map(({ text, source }) => {
      return (
        text ?? {
          ...imageMeta(Buffer.from(source.data, 'base64')),
          label: source.media_type,
          length: source.data.length,
        }
      );
    });
  }

  it('shrinks a 7 MB PNG and a 9000 px strip', async () => {
    const [heavy, strip] = await sent(makeImage(1400, 1300, { noise: true }), makeImage(9000, 90));
    assert.ok(heavy.length < 1_400_000);
    assert.deepEqual([strip.width, strip.height], [2000, 20]);
  });

  it('sends 25 wide screenshots', async () => {
    const images = await sent(...Array(25).fill(makeImage(2400, 12)));
    assert.deepEqual(
      images.map(({ width }) => width),
      Array(25).fill(2000),
    );
  });

  it('labels an image by its bytes, and puts a note for what is no image', async () => {
    const svg = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>');
    const [notes, jpeg] = await sent(
      makeImage(8, 8, { format: 'jpeg' }),
      svg,
      Buffer.alloc(0),
      makeImage(3000, 9).slice(0, 60),
    );
    assert.equal(jpeg.label, 'image/jpeg');
    assert.equal(notes.match(/The image was left out/g).length, 3);
  });

  it('takes images out and goes on when the API cannot read one', async () => {
    const host = await start({
      rules,
      tools: [testTool('shot', async () => ({ content: [{ type: 'image', data: makeImage(8, 8) }] }))],
    });
    host.api.script(
      call('test__shot'),
      { http: { status: 400, message: 'Unreadable', code: 'media_processing_failed' } },
      'Fine.',
    );
    await host.ask();
    assert.doesNotMatch(JSON.stringify(host.api.last), /base64/);
    assert.equal(host.items.at(-1).text, 'Fine.');
  });
});
