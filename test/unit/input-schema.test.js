import assert from 'node:assert/strict';
import fc from 'fast-check';
import { InputSchema } from '../../src/tools/schema/input-schema.ts';
import { MODELS } from '../support/fake-api/models.js';
import { checkTools } from '../support/fake-api/tool-rules.js';

/** Adapts a schema, and throws if the API would refuse the outcome. */
function adapt(schema) {
  const before = JSON.stringify(schema);
  const adapted = new InputSchema(schema);
  const tool = JSON.parse(JSON.stringify({ name: 'tool', input_schema: adapted.forModel }));
  checkTools({ tools: [tool] }, { model: MODELS['claude-opus-5-6'], betas: [] });
  assert.equal(JSON.stringify(schema), before, "the server's schema is left as it was");
  return adapted;
}

const text = { type: 'string' };
const withValue = (value) => ({ type: 'object', properties: { value } });
const form = (key) => ({ properties: { [key]: text }, required: [key] });

const junk = fc.jsonValue({ maxDepth: 1 });
const key = fc.oneof(fc.constantFrom('a', 'b', 'filter[tag]', '$top', '', 'k'.repeat(65), 'type', '名前'), fc.string());
const REFS = [
  '#',
  '#/$defs/a',
  '#/definitions/b',
  '#/properties/a',
  '#/properties/$top',
  '#/oneOf/0',
  '#/components',
  'other.json',
];
const { schema: anySchema } = fc.letrec((tie) => {
  const child = fc.oneof({ maxDepth: 3, depthIdentifier: 'schema' }, junk, tie('schema'), tie('schema'));
  const list = fc.array(child, { maxLength: 3 });
  const keywords = [
    ['type', fc.constantFrom('object', 'string', 'any', ['string', 'null', 'null'], [])],
    [
      'properties properties patternProperties $defs definitions dependentSchemas',
      fc.dictionary(key, child, { maxKeys: 3 }),
    ],
    ['oneOf anyOf allOf items prefixItems', list],
    ['items additionalItems additionalProperties not if then components contains propertyNames', child],
    ['required enum examples', fc.array(key, { maxLength: 3 })],
    ['required nullable exclusiveMinimum exclusiveMaximum uniqueItems', fc.boolean()],
    ['minimum maximum multipleOf minLength maxItems', fc.constantFrom(-1, 0, 1.5, 3)],
    ['$ref', fc.constantFrom(...REFS)],
    ['pattern description format $id $schema $anchor default dependencies dependentRequired', fc.string()],
  ].map(([names, value]) =>
    fc.tuple(fc.constantFrom(...names.split(' ')), fc.oneof({ weight: 5, arbitrary: value }, junk)),
  );
  return { schema: fc.array(fc.oneof(...keywords), { maxLength: 6 }).map(Object.fromEntries) };
});

describe('input schemas', () => {
  it('adapts any schema to one that the API accepts', () => {
    fc.assert(
      fc.property(anySchema, (schema) => void adapt(schema)),
      { seed: 1, numRuns: 1_000 },
    );
  });

  it('gives up on a pattern that would take for ever', () => {
    const schema = new InputSchema({ properties: { title: { type: 'string', pattern: '^([a-z]+\\s?)*$' } } });
    assert.match(schema.problemWith({ title: `${'update the authentication '.repeat(4)}!` }), /took too long/);
    assert.equal(schema.problemWith({ title: 'update it' }), undefined);
  });

  it('flattens references that spell out millions of branches', () => {
    const $defs = { d30: { properties: { a: { type: 'string' } } } };
    for (let i = 0; i < 30; i++) $defs[`d${i}`] = { allOf: [1, 2].map(() => ({ $ref: `#/$defs/d${i + 1}` })) };
    assert.deepEqual(new InputSchema({ $ref: '#/$defs/d0', $defs }).forModel.properties, { a: { type: 'string' } });
  });

  it('leaves a sound schema as it is', () => {
    const schema = {
      type: 'object',
      properties: { id: text, nullable: { anyOf: [text, { type: 'null' }] }, tree: { $ref: '#/$defs/tree' } },
      required: ['id'],
      $defs: { tree: { type: 'array', items: { $ref: '#/$defs/tree' } } },
    };
    assert.deepEqual(adapt(schema).forModel, schema);
  });

  for (const [what, [schema, fits, misfits]] of Object.entries({
    'oneOf at the root': [{ oneOf: [form('id'), form('url')] }, { id: '1' }, { id: '1', url: 'u' }],
    'anyOf at the root': [{ anyOf: [form('id'), form('url')] }, { id: '1', url: 'u' }, {}],
    'allOf at the root': [{ allOf: [form('id'), form('url')] }, { id: '1', url: 'u' }, { id: '1' }],
    '$ref at the root': [{ $ref: '#/definitions/a', definitions: { a: form('id') } }, { id: '1' }, {}],
    '$ref into components': [
      { $ref: '#/components/a', components: { a: withValue({ ...text, required: true }) } },
      { value: 'a' },
      { value: 1 },
    ],
    'an optional constructor': [{ properties: { constructor: text, value: text } }, { value: 'a' }, { constructor: 1 }],
    'a tuple': [withValue({ items: [text], additionalItems: false }), { value: ['a'] }, { value: ['a', 'b'] }],
    'a boolean bound': [withValue({ minimum: 0, exclusiveMinimum: true }), { value: 1 }, { value: 0 }],
    'required as a flag': [withValue({ ...text, required: true }), { value: '' }, {}],
    nullable: [withValue({ ...text, nullable: true }), { value: null }, { value: 1 }],
    'a foreign pattern': [withValue({ ...text, pattern: '(?P<x>a)' }), { value: 'b' }, { value: 1 }],
    'a dangling $ref': [withValue({ ...text, $ref: '#/$defs/gone' }), { value: 'b' }, { value: 1 }],
    'a format': [withValue({ ...text, format: 'url' }), { value: 'http://localhost' }, { value: 1 }],
  })) {
    it(`offers and checks the arguments of a schema with ${what}`, () => {
      const adapted = adapt(schema);
      for (const name of Object.keys(fits)) assert.ok(adapted.forModel.properties[name], name);
      assert.equal(adapted.problemWith(fits), undefined);
      assert.ok(adapted.problemWith(misfits));
    });
  }

  it('renames illegal keys at any depth, and maps them back', () => {
    const adapted = adapt(withValue({ type: 'array', items: form('filter[tag]') }));
    const { properties, required } = adapted.forModel.properties.value.items;
    assert.deepEqual(Object.keys(properties), required);
    assert.deepEqual(adapted.restoreKeys({ value: [{ [required[0]]: 'x' }] }), { value: [{ 'filter[tag]': 'x' }] });
  });
});
