import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { call, overloaded, say } from '../support/fake-api/index.js';
import { useHosts } from '../support/host.js';
import { ALLOW_ALL, recordingTool, repliesSent } from '../support/probes.js';
import { until } from '../support/scratch.js';

const http = (status, type, more) => ({ http: { status, type, message: `Said ${type}`, ...more } });
const limited = (more) => http(429, 'rate_limit_error', more);
const broken = (fault) => ({
  content: [call('test__a'), say('Partial '.repeat(20))],
  thinking: false,
  fault,
  after: 5,
});

describe('retries', () => {
  const start = useHosts();

  /** A host that keeps each status that the user was shown in `statuses`. */
  async function watched(patience) {
    const host = await start({ tools: [recordingTool('a')], rules: ALLOW_ALL, patience: { attempts: 3, ...patience } });
    const statuses = new Set();
    host.chat.live.on('update', ({ activity }) => activity?.status && statuses.add(activity.status));
    return Object.assign(host, { statuses });
  }

  for (const [what, [reply, cause, patience]] of Object.entries({
    'a 529': [overloaded, /overloaded/],
    'a 500': [http(500, 'api_error'), /500/],
    'a 429': [limited(), /Said rate_limit_error/],
    'overload in mid-stream': [broken('overloaded'), /overloaded/],
    'a dropped stream': [broken('drop'), /connection/],
    'a stalled stream': [broken('stall'), /stopped responding/, { silenceMs: 1_000, attempts: 2 }],
  })) {
    it(`repeats the request after ${what}, visibly, and drops the partial reply`, async () => {
      const host = await watched(patience);
      host.api.script(reply, 'Whole.');
      await host.ask();
      assert.deepEqual(host.api.last, host.api.requests[0].body);
      assert.match([...host.statuses][0], cause);
      assert.deepEqual([host.items.at(-1).text, host.chat.live.activity.status], ['Whole.', undefined]);
      assert.doesNotMatch(JSON.stringify(host.chat.snapshot), /Partial/);
      assert.deepEqual(host.tools[0].runs, []);
    });

    it(`gives up on ${what} that lasts, and can be tried again`, async () => {
      const host = await watched(patience);
      const attempts = patience?.attempts ?? 3;
      host.api.script(...Array.from({ length: attempts }, () => reply));
      await host.ask();
      assert.deepEqual([host.api.requests.length, host.statuses.size], [attempts, attempts - 1]);
      assert.match(host.items.at(-1).text, cause);
      assert.equal(host.items.at(-1).fix, 'retry');
      await host.chat.resume();
      await host.chat.idle;
      assert.deepEqual([repliesSent(host), host.items.at(-1).text], [[], 'Done.']);
    });
  }

  it('does not pay for a reply again because it could not be saved', async () => {
    const host = await watched();
    const { conversation } = host.chat;
    host.api.script(() => {
      conversation.append = () => assert.fail('no space left on device');
      return 'A long answer.';
    });
    await host.ask();
    assert.equal(host.api.requests.length, 1);
    assert.match(host.chat.live.activity.status, /could not be saved.*no space left/);
  });

  it('keeps tools off on Retry, also after a reload', async () => {
    const host = await watched();
    host.api.script(http(403, 'permission_error'));
    await host.ask('go', { toolChoice: 'none' });
    const reloaded = await start({ after: host });
    await reloaded.chat.resume();
    await reloaded.chat.idle;
    assert.deepEqual(
      host.api.requests.map(({ body }) => body.tool_choice),
      [{ type: 'none' }, { type: 'none' }],
    );
  });

  it("keeps a message's image on Retry with another kind of model", async () => {
    const host = await watched();
    const data = readFileSync('media/icon.png');
    host.api.script(http(403, 'permission_error'));
    await host.ask('What is this?', { attachments: [{ label: 'icon.png', content: [{ type: 'image', data }] }] });
    host.settings.model = 'claude-haiku-4-5';
    await host.chat.resume();
    await host.chat.idle;
    assert.equal(host.api.last.messages[0].content.at(-1).source.data, data.toString('base64'));
  });

  it('waits as long as retry-after says, and Stop ends the wait', async () => {
    const host = await watched();
    host.api.script(limited({ headers: { 'retry-after': '50' } }));
    await host.chat.send('go');
    assert.match(await until(() => host.chat.live.activity.status), /50 s/);
    await host.chat.stop();
    assert.deepEqual([host.api.requests.length, host.chat.live.activity.running], [1, false]);
  });

  it('tries again once retry-after has passed', async () => {
    const host = await watched({ firstWaitMs: 50_000 });
    host.api.script(limited({ headers: { 'retry-after-ms': '10' } }));
    await host.ask();
    assert.equal(host.items.at(-1).text, 'Done.');
  });

  for (const [what, [reply, fix]] of Object.entries({
    'a spend cap': [limited({ code: 'enforced_spend_limit_reached' }), 'retry'],
    'a wait of an hour': [limited({ headers: { 'retry-after': '3600' } }), 'retry'],
    'advice against it': [http(500, 'api_error', { headers: { 'x-should-retry': 'false' } }), 'retry'],
    'a bad request': [http(400, 'invalid_request_error'), 'retry'],
    'a refused key': [http(401, 'authentication_error'), 'set-key'],
    'an unpaid bill': [http(402, 'billing_error'), 'retry'],
    'an unknown model': [http(404, 'not_found_error'), 'choose-model'],
    'a data retention rule': [http(400, 'invalid_request_error', { message: 'Needs data retention' }), 'choose-model'],
  })) {
    it(`does not retry after ${what}, and passes on the API's words`, async () => {
      const host = await watched();
      host.api.script(reply);
      await host.ask();
      const notice = host.items.at(-1);
      assert.deepEqual([host.api.requests.length, notice.level, notice.fix], [1, 'error', fix]);
      assert.ok(notice.text.includes(reply.http.message), notice.text);
    });
  }
});
