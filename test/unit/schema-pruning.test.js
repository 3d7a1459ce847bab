import assert from 'node:assert/strict';
import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { InputSchema } from '../../src/tools/schema/input-schema.ts';

const forModel = (schema) => new InputSchema({ type: 'object', ...schema }).forModel;
const ref = (name) => ({ $ref: `#/$defs/${name}` });
const text = { type: 'string' };

const KEYS = ['a', 'title', 'description', '$defs'];
const NAMES = ['one', 'two', 'three'];
const key = fc.constantFrom(...KEYS);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom('', 'x', 0, 2, 1.5, null, true),
    fc.array(tie('value'), { maxLength: 2 }),
    fc.dictionary(key, tie('value'), { maxKeys: 2, noNullPrototype: true }),
  ),
}));
const { schema, object } = fc.letrec((tie) => {
  // A reference comes only below a property, so no cycle of them is endless.
  const property = fc.oneof(tie('schema'), fc.constantFrom(...NAMES).map(ref));
  return {
    schema: fc.oneof(
      { maxDepth: 2 },
      fc.record(
        {
          type: fc.constantFrom('string', 'integer', 'number', ['string', 'null']),
          title: fc.constantFrom('', 'A', 'Title', 'Other'),
          description: fc.constantFrom('', 'Words'),
          minimum: fc.constantFrom(-Number.MAX_SAFE_INTEGER, 1),
          maximum: fc.constantFrom(Number.MAX_SAFE_INTEGER, 1),
        },
        { requiredKeys: [] },
      ),
      fc.record({ const: value }),
      fc.record({ items: property }),
      fc.record({ anyOf: fc.array(tie('schema'), { minLength: 1, maxLength: 2 }) }),
      fc.record({ not: tie('schema') }),
      tie('object'),
    ),
    object: fc.record(
      {
        properties: fc.dictionary(fc.constantFrom(...KEYS.slice(0, 3)), property, { maxKeys: 3 }),
        required: fc.uniqueArray(fc.constantFrom(...KEYS.slice(0, 3)), { maxLength: 1 }),
        additionalProperties: fc.boolean(),
      },
      { requiredKeys: ['properties'] },
    ),
  };
});

describe('the schema that Claude is given', () => {
  it('keeps the definitions that are reached, however indirectly, and no others', () => {
    const used = { page: { items: ref('block') }, block: { anyOf: [text, ref('page')] } };
    const $defs = { ...used, orphan: { items: ref('ring') }, ring: { items: ref('orphan') } };
    assert.deepEqual(forModel({ properties: { page: ref('page') }, $defs }).$defs, used);
    assert.deepEqual(forModel({ $defs, definitions: $defs }), { type: 'object' });
  });

  it('keeps a definition that is reached in part, or by an escaped name', () => {
    const $defs = { 'a/b': text, whole: { properties: { part: text } } };
    const properties = { x: ref('a~1b'), y: ref('whole/properties/part') };
    assert.deepEqual(forModel({ properties, $defs }), { type: 'object', properties, $defs });
  });

  it("loses a generator's filler", () => {
    const max = Number.MAX_SAFE_INTEGER;
    const properties = {
      page_size: { title: 'Page Size', description: '', type: 'integer', minimum: -max, maximum: max },
    };
    assert.deepEqual(forModel({ $schema: 'http://json-schema.org/draft-07/schema#', properties }), {
      type: 'object',
      properties: { page_size: { type: 'integer' } },
    });
  });

  it('keeps a title that says more, and arguments and values that look like filler', () => {
    const properties = { q: { title: 'Search text' }, title: text, description: { default: { description: '' } } };
    assert.deepEqual(forModel({ properties }).properties, properties);
  });

  it("accepts and refuses what the server's own schema does, for any sound schema", () => {
    const ajv = new Ajv2020({ strict: false });
    const $defs = fc.record(Object.fromEntries(NAMES.map((name) => [name, schema])));
    const inputs = fc.array(fc.dictionary(key, value, { noNullPrototype: true }), { minLength: 10, maxLength: 10 });
    const verdicts = new Set();
    const agree = (body, definitions, samples) => {
      const own = structuredClone({ type: 'object', ...body, $defs: definitions });
      const adapted = new InputSchema(own);
      const [before, after] = [ajv.compile(own), ajv.compile(adapted.forModel)];
      for (const input of samples) {
        verdicts.add(before(input));
        assert.equal(after(input), before(input));
      }
    };
    fc.assert(fc.property(object, $defs, inputs, agree), { seed: 1, numRuns: 300 });
    assert.equal(verdicts.size, 2);
  });
});
