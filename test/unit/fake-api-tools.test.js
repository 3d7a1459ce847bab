import { itRefuses } from '../support/fake-api/verdicts.js';
import { mark, tool, useWire } from '../support/fake-api/wire.js';

const tools = (...list) => ({ tools: list });
const many = (length, make) => Array.from({ length }, (_, i) => make(`t${i}`));
const schema = (more, options) => tools(tool('a', { input_schema: { type: 'object', ...more }, ...options }));
const value = (inner, options) => schema({ properties: { value: inner } }, options);
const strict = (properties, more) => schema({ properties, additionalProperties: false, ...more }, { strict: true });
const fields = (length, field) => Object.fromEntries(many(length, (name) => [name, field]));
const strictTools = (length) => tools(...many(length, (name) => ({ ...strict({}).tools[0], name })));
const deferred = (name) => tool(name, { defer_loading: true });
const web = (more) => ({ type: 'web_search_20260318', name: 'web_search', ...more });
const code = (date) => ({ type: `code_execution_${date}`, name: 'code_execution' });
const counting = { path: '/v1/messages/count_tokens', max_tokens: undefined };
const text = { type: 'string' };
const union = { type: ['string', 'null'] };
const badKey = { properties: { 'a[b]': text } };

describe('the fake API on tools', () => {
  // prettier-ignore
  itRefuses(useWire(), [
    ["MCP's own fields", tools(tool('a', { annotations: {} })), /tools.0.custom.annotations: Extra/, tools(tool('a'))],
    ['an unknown type', tools({ type: 'computer_20251124', name: 'computer' }), /does not support tool types/],
    ['a built-in under another name', tools({ type: 'bash_20250124', name: 'shell' }), /name/, tools({ type: 'bash_20250124', name: 'bash' })],
    ['a dot in a name', tools(tool('a.b')), /should match pattern/, tools(tool('a-b_C1'))],
    ['a long name', tools(tool('a'.repeat(129))), /should match pattern/, tools(tool('a'.repeat(128)))],
    ['one name twice', tools(tool('a'), deferred('a')), /must be unique tool_name_conflict/, tools(tool('a'), deferred('b'))],
    ['a root that is no object', schema({ type: 'array' }), /should be 'object'/],
    ...['oneOf', 'anyOf', 'allOf'].map((key) => [`${key} at the root`, schema({ [key]: [{}] }), /top level/, value({ [key]: [{}] })]),
    ['a tuple of draft 7', value({ items: [text] }), /2020-12/, value({ prefixItems: [text] })],
    ['a boolean bound', value({ exclusiveMinimum: true }), /2020-12/, value({ exclusiveMinimum: 0 })],
    ['a bad schema on a deferred tool', tools(tool('b'), ...value({ required: true }, { defer_loading: true }).tools), /^tools\.1\..*2020-12/],
    ['an illegal key', schema(badKey), /Property keys/, schema({ properties: { 'a.b-c_': text } })],
    ['a long key', schema({ properties: { ['k'.repeat(65)]: text } }), /Property keys/, schema({ properties: { ['k'.repeat(64)]: text } })],
    ['an illegal key deep down', value({ items: { anyOf: [{ contains: badKey }] } }), /Property keys/, value({ default: badKey })],
    ['an open strict object', schema({}, { strict: true }), /strict/, strict({})],
    ...[{ minimum: 1 }, { maxLength: 1 }, { minItems: 2 }, { pattern: '(?=a)' }, { nullable: true }, { $ref: 'other.json' }].map((inner) =>
      [`a strict ${JSON.stringify(inner)}`, strict({ inner }), /strict/, value(inner)]),
    ['21 strict tools', strictTools(21), /too complex/, strictTools(20)],
    ['25 optional strict fields', strict(fields(25, text)), /too complex/, strict(fields(24, text))],
    ['17 strict unions', strict(fields(17, union)), /too complex/, strict(fields(16, union))],
    ['a misfit example', value(text, { input_examples: [{ value: 1 }] }), /example/, value(text, { input_examples: [{ value: '1' }] })],
    ['recursion for a code caller', value({ $ref: '#' }, { allowed_callers: ['code_execution_20260521'] }), /Circular/, value({ $ref: '#' })],
    ['only deferred tools', tools(deferred('a')), /All tools cannot be deferred/],
    ['deferral on a model without it', { model: 'claude-sonnet-5', ...tools(tool('a'), deferred('b')) }, /defer_loading/],
    ['a cache mark on a deferred tool', tools(tool('a'), mark(deferred('b'))), /cannot have both/, tools(mark(tool('a')), deferred('b'))],
    ['10,001 deferred tools', tools(tool('a'), ...many(10_001, deferred)), /available_tools_limit_exceeded/, tools(tool('a'), ...many(10_000, deferred))],
    ['both lists of domains', tools(web({ allowed_domains: ['a.test'], blocked_domains: ['b.test'] })), /domains/, tools(web({ allowed_domains: ['a.test'] }))],
    ['old code execution beside web tools', tools(web(), code('20250825')), /newer code execution/, tools(web(), code('20260521'))],
    ['counting a server tool', { ...counting, ...tools(web()) }, /count_tokens/, { ...counting, ...tools(tool('a'), deferred('b')) }],
  ]);
});
