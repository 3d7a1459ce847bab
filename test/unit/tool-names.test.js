import assert from 'node:assert/strict';
import fc from 'fast-check';
import { catalogueName, cleanName, propertyName } from '../../src/tools/names.ts';

const SEEDED = { seed: 1, numRuns: 500 };
const anyText = fc.oneof(fc.string({ unit: 'binary', maxLength: 150, size: 'max' }), fc.string());

describe('tool names', () => {
  it('leaves legal names readable', () => {
    assert.equal(catalogueName({ server: 'demo-one', name: 'getInvoice_total' }), 'demo-one__getInvoice_total');
    assert.equal(catalogueName({ name: 'calculate' }), 'calculate');
    assert.equal(propertyName('page.size'), 'page.size');
    assert.match(catalogueName({ server: 'my docs', name: 'a.b' }), /^my_docs__a_b_\w{6}$/);
  });

  it('makes any name legal, within 64 characters', () => {
    fc.assert(
      fc.property(anyText, anyText, (server, name) => {
        assert.match(catalogueName({ server, name }), /^[a-zA-Z0-9_-]{1,64}$/);
        assert.match(propertyName(name), /^[a-zA-Z0-9_.-]{1,64}$/);
        assert.match(cleanName(name), /^[a-zA-Z0-9_-]{0,64}$/);
      }),
      SEEDED,
    );
  });

  it('keeps apart names that clean, cut or join to the same text', () => {
    const long = 'x'.repeat(70);
    const parts = ['a', 'a_', '_a', 'a__a', 'a.a', 'a_a', 'a a', '検索', '取得', `${long}1`, `${long}2`];
    const names = parts.flatMap((server) => parts.map((name) => catalogueName({ server, name })));
    assert.equal(new Set(names).size, parts.length ** 2);
  });
});
