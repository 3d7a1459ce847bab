import assert from 'node:assert/strict';
import { formSchema, parseArguments, withJsonParsed } from '../../src/webview/inspector/arguments.ts';

const fieldOf = (schema, $defs) => formSchema({ properties: { a: schema }, $defs }).properties.a;

describe('the form for a tool’s arguments', () => {
  it('sees through references and "or null"', () => {
    assert.equal(fieldOf({ anyOf: [{ type: 'integer' }, { type: 'null' }], default: null }).type, 'integer');
    assert.equal(fieldOf({ type: ['string', 'null'] }).type, 'lines');
    assert.deepEqual(fieldOf({ anyOf: [{ $ref: '#/$defs/U' }, { type: 'null' }] }, { U: { enum: ['C'] } }).enum, ['C']);
    assert.deepEqual(fieldOf({ oneOf: [{ const: 1 }, { const: 2 }] }).enum, [1, 2]);
  });

  it('lets a boolean be left out, and names a default without filling it in', () => {
    assert.deepEqual(fieldOf({ type: 'boolean', default: true, description: 'Loud' }), {
      enum: [true, false],
      title: 'a',
      description: 'Loud · Default: true',
    });
  });

  it('takes as JSON what it has no field for', () => {
    const union = { anyOf: [{ type: 'string' }, { type: 'number' }] };
    const properties = { list: { type: 'array' }, union, any: true, text: { type: 'string' } };
    const { typedAsJson } = formSchema({ properties });
    assert.deepEqual(typedAsJson, ['list', 'union', 'any']);
    assert.deepEqual(withJsonParsed({ list: '[1]', text: '[1]' }, typedAsJson), { list: [1], text: '[1]' });
    assert.throws(() => withJsonParsed({ list: '[1' }, typedAsJson), /^Error: list is not valid JSON/);
  });

  it('takes only an object for the whole', () => {
    assert.deepEqual(parseArguments(' '), {});
    assert.throws(() => parseArguments('[]'), /must be a JSON object/);
  });
});
