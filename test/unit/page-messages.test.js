import assert from 'node:assert/strict';
import fc from 'fast-check';
import { INSPECTOR_INTENTS } from '../../src/protocol/inspector.ts';
import { answerMessage, INTENTS } from '../../src/protocol/intents.ts';

const handlersFor = (schemas, handle) => Object.fromEntries(Object.keys(schemas).map((name) => [name, handle]));

for (const [page, schemas] of Object.entries({ panel: INTENTS, inspector: INSPECTOR_INTENTS })) {
  describe(`a message from the ${page}`, () => {
    it('reaches a handler only in the shape that it declares, whatever is sent', async () => {
      const keys = [...new Set(Object.values(schemas).flatMap(({ shape }) => Object.keys(shape)))];
      const value = fc.oneof(fc.string(), fc.nat(), fc.boolean(), fc.anything());
      const message = fc.record({
        id: fc.oneof({ arbitrary: fc.nat(), weight: 9 }, fc.anything()),
        name: fc.constantFrom(...Object.keys(schemas), 'constructor', '__proto__', 'toString', 7),
        intent: fc.oneof(fc.dictionary(fc.constantFrom(...keys), value, { size: 'medium' }), fc.anything()),
      });
      const outcomes = new Set();
      const property = fc.asyncProperty(fc.oneof(message, fc.anything()), async (sent) => {
        const reply = await answerMessage(
          sent,
          schemas,
          handlersFor(schemas, (intent) => intent),
        );
        outcomes.add(reply ? (reply.error ? 'refused' : 'handled') : 'dropped');
        if (!reply) return;
        assert.equal(reply.id, sent.id);
        if (reply.error) return assert.match(reply.error, /malformed/);
        const { shape } = schemas[sent.name];
        for (const key of Object.keys(reply.value)) assert.ok(shape[key].safeParse(sent.intent[key]).success, key);
      });
      await fc.assert(property, { seed: 5, numRuns: 3_000 });
      assert.equal(outcomes.size, 3);
    });
  });
}

describe('the panel', () => {
  const answer = (name, intent, handle = () => 'done') =>
    answerMessage({ id: 1, name, intent }, INTENTS, handlersFor(INTENTS, handle));

  for (const [what, name, intent] of [
    ['name a command of its choice', 'command', { name: 'approvePending' }],
    ['open a command as a link', 'openLink', { url: 'command:workbench.action.quit' }],
    ['open a file as a link', 'openLink', { url: 'file:///etc/passwd' }],
    ['approve with anything but true', 'answer', { questionId: 'a', answer: { accepted: 'yes' } }],
  ]) {
    it(`cannot ${what}`, async () => assert.match((await answer(name, intent)).error, /malformed/));
  }

  it("is told a handler's failure", async () => {
    assert.equal((await answer('stop', {}, () => Promise.reject(new Error('No room.')))).error, 'No room.');
  });
});
