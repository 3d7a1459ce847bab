import assert from 'node:assert/strict';
import { answerTool, progressOf, serverOf, textIn, useTool, withDemo } from '../support/demo.js';
import { call } from '../support/fake-api/index.js';
import { useHosts } from '../support/host.js';
import { lastResults } from '../support/probes.js';
import { useRemotes } from '../support/remote.js';
import { until } from '../support/scratch.js';
import { everythingServer, useListening } from '../support/servers.js';

const filledIn = (values) => ({ accepted: true, values });

/** Claude answers the server's prompt between its call and its last word. */
async function sampled(host, name) {
  host.api.script(call(`demo__${name}`, { prompt: 'A motto' }), 'Less is more.');
  const [, question] = await Promise.all([host.ask(), host.answer()]);
  assert.match(question.prompt, /A motto/);
  return lastResults(host)[0];
}

/** For each tool: its arguments or a way to use it, and what Claude then reads. */
const TOOLS = {
  echo: [{ message: 'héllo 🌍' }, /^Echo: héllo 🌍$/],
  'get-annotated-message': [{ messageType: 'success', includeImage: true }, /successfully\n\[image\]/],
  'get-env': [{}, /"LANG": "C.UTF-8"/],
  'get-resource-links': [{ count: 2 }, /Resource link: .*read_resource {"server":"demo","uri":"demo:\/\/.*\/2"}/],
  'get-resource-reference': [{ resourceType: 'Blob', resourceId: 3 }, /Resource 3: This is a base64 blob/],
  'get-roots-list': [{}, /URI: file:\/\/\//],
  'get-structured-content': [{ location: 'Chicago' }, /^{"temperature":36,[^\n]*}$/],
  'get-sum': [{ a: 40, b: 2 }, /is 42/],
  'get-tiny-image': [{}, /\[image\]/],
  'gzip-file-as-resource': [
    (host, name, page) => useTool(host, name, { name: 'a.gz', data: page, outputType: 'resource' }),
    /Binary data \(application\/gzip, 25 bytes\)/,
  ],
  'simulate-research-query': [
    (host, name) => answerTool(host, name, { topic: 'python', ambiguous: true }, filledIn({ interpretation: 'snake' })),
    /Research Report: python \(snake\)/,
  ],
  'toggle-simulated-logging': [{}, /^Started simulated/],
  'toggle-subscriber-updates': [{}, /^Started simulated/],
  'trigger-elicitation-request': [(host, name) => answerTool(host, name, {}, filledIn({ name: 'Al' })), /Name: Al/],
  'trigger-elicitation-request-async': [
    (host, name) => answerTool(host, name, {}, filledIn({ name: 'Bo' })),
    /COMPLETED.*Name: Bo/s,
  ],
  'trigger-long-running-operation': [
    async (host, name) => {
      const progress = progressOf(host);
      const result = await useTool(host, name, { duration: 0.4, steps: 2 });
      assert.equal(progress[0], '1 of 2');
      return result;
    },
    /operation completed/,
  ],
  'trigger-sampling-request': [sampled, /Less is more/],
  'trigger-sampling-request-async': [sampled, /COMPLETED.*Less is more/s],
  'trigger-url-elicitation': [
    async (host, name, url) => {
      const result = await answerTool(host, name, { url });
      assert.deepEqual([result.question.url, ...host.browser.pages], [url, url]);
      return result;
    },
    /"action": "accept"/,
  ],
};

const PROMPTS = {
  'args-prompt': [{ city: 'Oslo' }, /weather in Oslo/],
  'completable-prompt': [{ department: 'Sales', name: 'Eve' }, /promote Eve.*Sales/],
  'resource-prompt': [{ resourceType: 'Text', resourceId: '4' }, /Resource 4: This is a plaintext/],
  'simple-prompt': [{}, /simple prompt/],
};

const namesOf = (items) => items.map(({ name }) => name).toSorted((a, b) => (a < b ? -1 : 1));

for (const [transport, path] of [['stdio'], ['streamableHttp', '/mcp'], ['sse', '/sse']]) {
  describe(`server-everything over ${transport}`, () => {
    const start = useHosts();
    const listen = useRemotes();
    const entry = path ? useListening(everythingServer(transport), path) : everythingServer();

    it('runs every tool', async () => {
      const host = await withDemo(start, entry);
      const site = await listen();
      site.intercept = (_request, response) => response.end('hello');
      assert.deepEqual(namesOf(serverOf(host).tools), Object.keys(TOOLS));
      for (const [name, [use, expected]] of Object.entries(TOOLS)) {
        const result = await (typeof use === 'function' ? use(host, name, site.url) : useTool(host, name, use));
        assert.match(result.text, expected, `${name} gave ${result.text}`);
        assert.ok(!result.is_error, name);
      }
      await until(() => serverOf(host).resources.some(({ name }) => name === 'a.gz'));
    }).timeout(90_000);

    it('reads every resource and template, and completes their arguments', async () => {
      const server = serverOf(await withDemo(start, entry));
      assert.deepEqual([server.resources.length, server.templates.length], [7, 2]);
      for (const { uri } of server.resources) assert.match(textIn(await server.readResource(uri)), /^#/, uri);
      for (const { uriTemplate: uri } of server.templates) {
        const ids = await server.complete({ type: 'ref/resource', uri }, { name: 'resourceId', value: '7' });
        assert.match(textIn(await server.readResource(uri.replace('{resourceId}', ids[0]))), /^Resource 7:/);
      }
    });

    it('gets every prompt, and completes an argument from an earlier one', async () => {
      const server = serverOf(await withDemo(start, entry));
      assert.deepEqual(namesOf(server.prompts), Object.keys(PROMPTS));
      for (const [name, [values, expected]] of Object.entries(PROMPTS))
        assert.match(textIn((await server.getPrompt(name, values)).flatMap(({ content }) => content)), expected);
      const prompt = { type: 'ref/prompt', name: 'completable-prompt' };
      assert.deepEqual(await server.complete(prompt, { name: 'name', value: 'E' }, { department: 'Sales' }), ['Eve']);
    });
  });
}

describe("a server's resources", () => {
  const start = useHosts();

  it('are listed for Claude from the cache, and read after an approval', async () => {
    const host = await withDemo(start, everythingServer());
    host.api.script(call('list_resources'));
    await host.ask();
    assert.match(lastResults(host)[0].text, /document\/features.md.*text\/{resourceId} \(template\)/s);
    assert.equal(serverOf(host).state.name, 'idle');

    host.api.script(call('read_resource', { server: 'demo', uri: 'demo://resource/dynamic/text/5' }));
    await Promise.all([host.ask(), host.answer()]);
    assert.match(lastResults(host)[0].text, /^Resource 5:/);
  });
});
