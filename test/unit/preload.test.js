import assert from 'node:assert/strict';
import { mentionNote, startingTools } from '../../src/tools/preload.ts';
import { catalogueWith, filler, OFFICE, toolsFrom } from '../support/catalogue.js';

describe('the tools that a chat starts with', () => {
  const catalogue = catalogueWith([...OFFICE, ...filler(1, 400)]);
  const starting = (message) => startingTools(catalogue, message);

  it('are all of a tiny catalogue', async () => {
    assert.deepEqual(await startingTools(catalogueWith(OFFICE.slice(0, 2)), 'hello'), [
      'billing__getInvoiceTotal',
      'billing__listInvoices',
    ]);
  });

  it('are those that the message clearly points to', async () => {
    assert.deepEqual(await starting('Merge the pull request'), ['forge__merge_pull_request']);
    assert.deepEqual(await starting('Does getInvoiceTotal round up?'), ['billing__getInvoiceTotal']);
  });

  it('are at most three on a guess', async () => {
    assert.equal((await starting([1, 2, 3, 4, 5].map((n) => `operation_number_${n}`).join(' '))).length, 3);
  });

  it('are none for a greeting or a coding question', async () => {
    for (const message of ['hello', 'How do I reverse a linked list?', 'Why is the status of this promise pending?'])
      assert.deepEqual(await starting(message), [], message);
  });

  it('include a huge definition only if it is mentioned', async () => {
    const huge = catalogueWith(toolsFrom({ 'a/render_report': 'word '.repeat(5_000) }));
    assert.deepEqual(await startingTools(huge, 'use render_report'), []);
    assert.deepEqual(await startingTools(huge, 'use #render_report'), ['a__render_report']);
  });

  for (const [message, expected] of Object.entries({
    'Try #export.': ['sheets__export'],
    'Try #store/status': ['store__status'],
    '(#store__status)': ['store__status'],
    '#status': ['billing__status', 'store__status'],
    'Ask #Sheets': ['sheets__export', 'sheets__open_workbook'],
    'See #12, #fff, page.html#export and &#export;': [],
  })) {
    it(`follow the mentions in "${message}"`, async () => assert.deepEqual(await starting(message), expected));
  }

  it('are only the best of a big server that is mentioned', async () => {
    const names = await starting('#server0 operation 77');
    assert.deepEqual([names[0], names.length], ['server0__operation_number_77', 3]);
  });

  it('leave later mentions to a note, which names what is not loaded yet', () => {
    const note = (message) => mentionNote(catalogue, message, (name) => name === 'sheets__export');
    assert.match(note('#sheets'), /: sheets__open_workbook\.$/);
    assert.equal(note('#export and #nothing'), undefined);
    assert.match(note('#server0'), /^.{0,4200} and \d+ more\.$/);
  });
});
