import assert from 'node:assert/strict';
import { basename } from 'node:path';
import { answerTool, demo, progressOf, serverOf, stopTool, useTool, withDemo } from '../support/demo.js';
import { call, search } from '../support/fake-api/index.js';
import { useHosts } from '../support/host.js';
import { makeImage } from '../support/images.js';
import { lastResults, lastSent } from '../support/probes.js';
import { until } from '../support/scratch.js';

describe('a call to a server', () => {
  const start = useHosts();
  const hostWith = (options) => withDemo(start, demo(options).entry);

  it('outlasts its timeout while it reports progress', async () => {
    const host = await withDemo(start, { ...demo().entry, timeout: 2 });
    const progress = progressOf(host);
    assert.equal((await useTool(host, 'work', { steps: 30, stepMs: 100 })).text, '"worked"');
    assert.equal(progress[0], '1 of 30');
  });

  it('is cancelled on the server after silence, and by Stop, and a late answer is ignored', async () => {
    const { entry, count } = demo();
    const host = await withDemo(start, { ...entry, timeout: 0.2 });
    assert.match((await useTool(host, 'hang')).text, /no progress for 0.2 s. The entry's "timeout"/);
    await until(() => count('cancelled') === 1);

    host.setServers({ demo: entry });
    await stopTool(host, 'hang');
    await until(() => count('cancelled') === 2);
    assert.equal((await useTool(host, 'echo')).text, '{}');
    assert.doesNotMatch(lastSent(host), /too late/);
  });

  it('has a flood of progress thinned out', async () => {
    const host = await hostWith();
    const progress = progressOf(host);
    assert.equal((await useTool(host, 'work', { steps: 5_000 })).text, '"worked"');
    assert.ok(progress.length > 0 && progress.length < 500);
  });

  it('keeps the digits of a 64-bit id, wherever it is in the data', async () => {
    const outputSchema = { type: 'object', properties: { id: { type: 'integer' } } };
    const host = await hostWith({ tools: [{ name: 'raw', inputSchema: { type: 'object' }, outputSchema }] });
    const members = '"result":{"structuredContent":{"id":9223372036854775001,"tools":[-9223372036854775002,1.5]}}';
    const { text } = await useTool(host, 'raw', { members });
    assert.equal(text, '{"id":"9223372036854775001","tools":["-9223372036854775002",1.5]}');
  });

  it('takes an answer with stray members, and fails at once on one that is past mending', async () => {
    const host = await hostWith();
    const members = '"result":{"content":[{"type":"text","text":"fine"}]},"error":null,"took":3';
    assert.equal((await useTool(host, 'raw', { members })).text, 'fine');
    assert.match((await useTool(host, 'raw', { members: '"result":"done"' })).text, /not valid JSON-RPC/);
  });

  it('is refused an answer of over 64 million characters, and the server comes back', async () => {
    const host = await hostWith();
    const flood = { stream: 'stdout', text: 'x'.repeat(100), times: 650_000 };
    assert.match((await useTool(host, 'print', flood)).text, /over 64 million characters/);
    assert.equal((await useTool(host, 'echo')).text, '{}');
  });

  it('keeps its result whatever the output schema says, and an error may have any shape', async () => {
    const tool = (name, id) => ({ name, inputSchema: {}, outputSchema: { type: 'object', properties: { id } } });
    const host = await hostWith({
      tools: [tool('dangling', { $ref: '#/nowhere' }), tool('typed', { type: 'number' })],
    });
    const give = async (name, result) => (await useTool(host, name, { result })).text;
    const structuredContent = { id: 'seven' };
    assert.match(await give('dangling', { structuredContent }), /^{"id":"seven"}\n.*schema is broken/);
    assert.match(await give('typed', { structuredContent }), /^{"id":"seven"}\n.*does not fit.*must be number/);
    assert.match(await give('typed', { structuredContent, isError: true }), /^{"id":"seven"}\nThe server reported/);
  });

  it('brings every kind of content to Claude, or says what it was', async () => {
    const host = await hostWith();
    const base64 = (bytes) => Buffer.from(bytes).toString('base64');
    const content = [
      { type: 'text', text: 'One row' },
      { type: 'image', mimeType: 'image/png', data: base64(makeImage(8, 8, { format: 'jpeg' })) },
      { type: 'image', mimeType: 'image/svg+xml', data: base64('<svg width="1" height="1"/>') },
      { type: 'audio', mimeType: 'audio/wav', data: base64('RIFF') },
      { type: 'resource', resource: { uri: 'note://a', text: 'Embedded' } },
      { type: 'resource', resource: { uri: 'note://b', mimeType: 'application/pdf', blob: base64('%PDF-1.4') } },
      { type: 'resource_link', uri: 'note://c', name: 'C', mimeType: 'text/plain' },
      { type: 'hologram' },
    ];
    const result = await useTool(host, 'give', { result: { content, structuredContent: { rows: [1] } } });
    assert.deepEqual(result.text.split('\n'), [
      'One row',
      '[The image was left out: it is not a PNG, JPEG, GIF or WebP.]',
      '[Audio (audio/wav, 4 bytes), which Claude cannot take.]',
      '[Resource note://a]',
      'Embedded',
      '[Resource note://b]',
      '[Resource link: C, text/plain. To read it: read_resource {"server":"demo","uri":"note://c"}]',
      '[A block of type "hologram" was left out: it is malformed, or of an unknown kind.]',
      '{"rows":[1]}',
      '[image]',
      '[document]',
    ]);
    assert.equal(result.content[1].source.media_type, 'image/jpeg');
  });

  it("brings the server's log messages to its log, and its instructions to Claude with its first tool", async () => {
    const host = await hostWith();
    await host.ask('Hello');
    assert.doesNotMatch(JSON.stringify(host.api.last), /Greet first/);
    host.api.script(search('demo__log'), search('demo__echo'), call('demo__log', { data: { slow: true } }));
    await host.ask();
    assert.equal(lastSent(host).match(/Greet first/g).length, 1);
    assert.match(serverOf(host).log.text, /\[warning\] db: {"slow":true}/);
  });
});

describe("a server's question", () => {
  const start = useHosts();

  it('for the roots gets the workspace, and a change is announced', async () => {
    const { entry, count } = demo();
    const host = await withDemo(start, entry);
    assert.equal(JSON.parse((await useTool(host, 'roots')).text).roots[0].name, basename(host.workspace));
    host.registry.rootsChanged();
    await until(() => count('notifications/roots/list_changed') === 1);
  });

  it('can be declined, and a page is then not opened', async () => {
    const host = await withDemo(start, demo().entry);
    const page = { mode: 'url', message: 'Pay', elicitationId: '1', url: 'http://127.0.0.1/pay' };
    for (const input of [{}, page])
      assert.equal((await answerTool(host, 'ask', input, { accepted: false })).text, '[{"action":"decline"}]');
    assert.deepEqual(host.browser.pages, []);
  });

  it('never opens anything but a web page', async () => {
    const { entry, count } = demo();
    const host = await withDemo(start, entry);
    await useTool(host, 'ask', { mode: 'url', message: 'Look', elicitationId: '1', url: 'file:///notes.txt' });
    assert.deepEqual([count('Only http and https'), host.browser.pages], [1, []]);
  });

  it('is refused while ten others wait, and Stop withdraws those', async () => {
    const { entry, count } = demo();
    const host = await withDemo(start, entry);
    host.api.script(call('demo__ask', { times: 25 }));
    await host.chat.send('go');
    await until(() => count('At most 10 questions') === 15);
    assert.equal(host.chat.live.activity.questions.length, 10);
    await host.chat.stop();
    await until(() => host.chat.live.activity.questions.length === 0);
  });

  it("stops the call's clock until it is answered", async () => {
    const { entry } = demo();
    const host = await withDemo(start, { ...entry, timeout: 2 });
    host.api.script(call('demo__ask'));
    const turn = host.ask();
    await host.question();
    // A request with no chat runs out its time meanwhile.
    const hang = serverOf(host).tools.find(({ name }) => name === 'hang');
    await assert.rejects(hang.prepare({}).run({ signal: new AbortController().signal }), /no progress for 2 s/);
    await host.answer({ accepted: true, values: { name: 'Al' } });
    await turn;
    assert.match(lastResults(host)[0].text, /"name":"Al"/);
  });
});
