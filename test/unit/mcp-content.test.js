import assert from 'node:assert/strict';
import fc from 'fast-check';
import { toToolResult } from '../../src/mcp/content.ts';
import { keepResultDigits, quoteLargeIntegers } from '../../src/mcp/exact-integers.ts';
import { withMessagesRead } from '../../src/mcp/transports/bodies.ts';
import { readMessages } from '../../src/mcp/transports/messages.ts';

const RUNS = { seed: 3, numRuns: 1_000 };
const json = fc.jsonValue({ maxDepth: 4 }).map((value) => JSON.parse(JSON.stringify(value)));
const field = fc.oneof(fc.string({ unit: 'binary' }), fc.base64String(), json);
const some = (model) => fc.record(model, { requiredKeys: [] });
const mimeType = fc.oneof(fc.constantFrom('text/plain', 'image/png', 'application/pdf', 'application/json'), json);
const block = some({
  type: fc.oneof(fc.constantFrom('text', 'image', 'audio', 'resource', 'resource_link'), json),
  text: field,
  data: field,
  uri: field,
  mimeType,
  resource: fc.oneof(some({ uri: field, mimeType, text: field, blob: field }), json),
});
const textsOf = (result) => toToolResult('demo', result).content.map(({ text }) => text);

describe("reading a server's result", () => {
  it('gives well-typed content for anything, with something for every block', () => {
    const results = some({ content: fc.oneof(fc.array(block), json), structuredContent: json, isError: json });
    const property = fc.property(results, (result) => {
      const { content, isError } = toToolResult('demo', result);
      for (const { type, text, data } of content)
        assert.ok(type === 'text' ? typeof text === 'string' : data instanceof Uint8Array);
      assert.equal(isError, result.isError === true);
      assert.ok(content.length >= [result.content ?? []].flat().length);
    });
    fc.assert(property, RUNS);
  });

  it('loses no text and no data, and does not repeat data that the text holds', () => {
    const data = fc.dictionary(fc.string(), json, { minKeys: 2, noNullPrototype: true });
    const property = fc.property(fc.string({ unit: 'binary' }), data, (summary, sent) => {
      const structuredContent = JSON.parse(quoteLargeIntegers(JSON.stringify(sent)));
      const texts = (text) => textsOf({ content: [{ type: 'text', text }], structuredContent });
      assert.deepEqual(texts(summary), [summary, JSON.stringify(structuredContent)]);
      assert.equal(texts(JSON.stringify(sent, null, 2)).length, 1);
    });
    fc.assert(property, RUNS);
  });

  it('takes a bare string as text, and a data URL as an image', () => {
    assert.deepEqual(textsOf({ content: 'Done' }), ['Done']);
    const { content } = toToolResult('demo', { content: [{ type: 'image', data: 'data:image/png;base64,AQID' }] });
    assert.deepEqual([...content[0].data], [1, 2, 3]);
  });

  it('keeps the digits of any integer in the data, and leaves the bounds of a schema as numbers', () => {
    const property = fc.property(fc.string(), fc.bigInt(), (key, integer) => {
      const message = `{"result":{"structuredContent":[{${JSON.stringify(key)}:${integer}}]}}`;
      assert.equal(BigInt(JSON.parse(keepResultDigits(message)).result.structuredContent[0][key]), integer);
    });
    fc.assert(property, RUNS);
    const listing = '{"result":{"tools":[{"structuredContent":{"maximum":9223372036854775807}}]}}';
    assert.equal(keepResultDigits(listing), listing);
  });

  it('finds a message or none in any line, and never throws', () => {
    const message = some({ jsonrpc: fc.constant('2.0'), id: json, method: json, result: json, error: json });
    const lines = fc.oneof(fc.string(), fc.json(), message.map(JSON.stringify));
    fc.assert(
      fc.property(lines, (line) => (readMessages(line) ?? []).every(({ jsonrpc }) => jsonrpc === '2.0')),
      RUNS,
    );
  });

  it('reads an event stream alike wherever the network cuts it', async () => {
    const property = fc.asyncProperty(fc.string({ unit: 'grapheme' }), fc.nat(), async (text, cut) => {
      const message = JSON.stringify({ jsonrpc: '2.0', id: 1, result: { text } });
      const bytes = Buffer.from(`id: 1\r\ndata: ${message}\r\n\r\n`);
      const body = ReadableStream.from([bytes.subarray(0, cut % bytes.length), bytes.subarray(cut % bytes.length)]);
      const response = new Response(body, { headers: { 'content-type': 'text/event-stream' } });
      assert.equal(await withMessagesRead(response, assert.fail).text(), `id: 1\ndata:${message}\n\n`);
    });
    await fc.assert(property, { ...RUNS, numRuns: 300 });
  });
});
