import assert from 'node:assert/strict';
import { call, resultsIn, say, serverCall, serverResult } from '../support/fake-api/index.js';
import { testTool, useHosts } from '../support/host.js';

const hit = { type: 'web_search_result', url: 'https://example.com/a', title: 'A', encrypted_content: 'sealed' };
const typesIn = ({ tools }) => tools.flatMap(({ type }) => type ?? []);
const notices = (host) =>
  host.items
    .filter(({ kind }) => kind === 'notice')
    .map(({ text }) => text)
    .join('\n');

describe("Anthropic's server-side tools", () => {
  const start = useHosts();

  it('are off until switched on, even in mid-chat', async () => {
    const host = await start();
    await host.ask('first question');
    assert.deepEqual(typesIn(host.api.last), []);
    host.settings.serverTools = ['web_search', 'web_fetch', 'code_execution', 'advisor'];
    await host.ask();
    assert.equal(typesIn(host.api.last).length, 4);
    assert.match(JSON.stringify(host.api.last.messages), /first question/);
  });

  it('shows results, errors and citations, and echoes them unchanged', async () => {
    const host = await start({ settings: { serverTools: ['web_search', 'web_fetch'] } });
    const citation = {
      type: 'web_search_result_location',
      url: hit.url,
      title: 'A',
      cited_text: 'x',
      encrypted_index: 'index',
    };
    host.api.script([
      serverCall('web_search'),
      serverResult('web_search', [hit]),
      serverCall('web_fetch'),
      serverResult('web_fetch', { type: 'web_fetch_tool_result_error', error_code: 'url_not_accessible' }),
      say('It is '),
      { ...say('so.'), citations: [citation] },
    ]);
    await host.ask();
    assert.deepEqual(
      host.calls.map(({ state, result }) => [state, result[0].text]),
      [
        ['ok', `A\n${hit.url}`],
        ['error', 'url not accessible'],
      ],
    );
    assert.deepEqual(host.items.at(-1), { kind: 'text', text: 'It is so.', sources: [{ title: 'A', url: hit.url }] });
    await host.ask();
    assert.deepEqual(resultsIn(host.api.last), []);
  });

  it('resumes a paused turn in its container', async () => {
    const host = await start({ settings: { serverTools: ['code_execution'] } });
    const container = { id: 'container_1', expires_at: new Date(Date.now() + 3e5).toISOString() };
    const output = { type: 'bash_code_execution_result', stdout: '4\n', stderr: '', return_code: 0, content: [] };
    host.api.script(
      { content: [serverCall('bash_code_execution')], stop: 'pause_turn', container },
      { content: [serverResult('bash_code_execution', output), say('Four.')], thinking: false },
    );
    await host.ask();
    assert.deepEqual([host.api.last.container, host.api.last.messages.at(-1).role], ['container_1', 'assistant']);
    assert.equal(host.calls[0].result[0].text, '4\n\nExit code 0');
  });

  it('holds words back while a server-side call is pending', async () => {
    const host = await start({ tools: [testTool('a')], settings: { serverTools: ['web_search'] } });
    host.api.script(
      [serverCall('web_search'), call('test__a')],
      [serverResult('web_search', [hit]), say('Found.')],
      'Steered.',
    );
    await host.chat.send('go');
    await host.question();
    await host.chat.send('also this');
    await host.answer();
    await host.chat.idle;
    assert.deepEqual(
      host.api.requests.map(({ body }) => JSON.stringify(body).includes('also this')),
      [false, false, true],
    );
  });

  it('leaves a chat that continues when stopped with such a call pending', async () => {
    const host = await start({ tools: [testTool('a')], settings: { serverTools: ['web_search'] } });
    host.api.script([serverCall('web_search'), call('test__a')]);
    await host.chat.send('go');
    await host.question();
    await host.chat.stop();
    await host.ask('never mind');
    assert.match(JSON.stringify(host.api.last.messages), /never mind/);
  });

  it('says that the plain dialect has none', async () => {
    const host = await start({ dialect: 'plain', settings: { serverTools: ['web_search'] } });
    await host.ask();
    assert.match(notices(host), /plain API dialect has none/);
  });
});

describe('the other search modes', () => {
  const start = useHosts();
  const rules = { allow: ['test/*'] };

  for (const kind of ['bm25', 'regex']) {
    it(`lets Anthropic's ${kind} search find a tool, and offers late ones too`, async () => {
      const host = await start({ rules, tools: [testTool('a')], settings: { toolSearch: `anthropic-${kind}` } });
      const name = `tool_search_tool_${kind}`;
      const found = {
        type: 'tool_search_tool_search_result',
        tool_references: [{ type: 'tool_reference', tool_name: 'test__a' }],
      };
      host.api.script([serverCall(name), serverResult(name, found, 'tool_search'), call('test__a')]);
      await host.ask();
      assert.equal(resultsIn(host.api.last)[0].text, 'a ran');
      host.tools = [testTool('b')];
      await host.ask();
      const deferred = host.api.last.tools.filter((tool) => tool.defer_loading).map((tool) => tool.name);
      assert.ok(deferred.includes('test__a') && deferred.includes('test__b'));
      assert.ok(!host.api.last.tools.some((tool) => tool.name === 'search_tools'));
      host.assertEachRequestExtendsTheLast();
    });
  }

  it("uses our own search past the hosted one's limits, and says so", async () => {
    const tools = Array.from({ length: 10_001 }, (_, i) => testTool(`t${i}`));
    const host = await start({ tools, settings: { toolSearch: 'anthropic-bm25' } });
    await host.ask();
    assert.ok(host.api.last.tools.some((tool) => tool.name === 'search_tools'));
    assert.match(notices(host), /at most 10,000 tools/);
  });

  it('loads everything with search off, late tools included', async () => {
    const host = await start({ tools: [testTool('a')], settings: { toolSearch: 'off' } });
    await host.ask();
    host.tools = [...host.tools, testTool('b')];
    await host.ask();
    const names = host.api.last.tools.filter((tool) => !tool.defer_loading).map((tool) => tool.name);
    assert.ok(names.includes('test__a') && names.includes('test__b') && !names.includes('search_tools'));
  });
});

describe('tool choice and effort', () => {
  const start = useHosts();
  const choices = (host) => host.api.requests.map(({ body }) => body.tool_choice);

  it('forces the first step only, where the model allows it', async () => {
    const host = await start({ settings: { model: 'claude-haiku-4-5' } });
    host.api.script(call('search_tools', { queries: ['date'] }));
    await host.ask('go', { toolChoice: { tool: 'search_tools' } });
    assert.deepEqual(choices(host), [{ type: 'tool', name: 'search_tools' }, undefined]);
  });

  it('asks a thinking model in words, and shows that', async () => {
    const host = await start();
    await host.ask('go', { toolChoice: 'any' });
    assert.deepEqual(choices(host), [undefined]);
    assert.match(JSON.stringify(host.api.last.messages), /begin by calling a tool/);
    assert.match(notices(host), /asked in words/);
  });

  it('turns tools off and changes effort within a segment', async () => {
    const host = await start();
    await host.ask();
    host.settings.effort = 'max';
    await host.ask('go', { toolChoice: 'none' });
    assert.deepEqual([host.api.last.tool_choice, host.api.last.output_config], [{ type: 'none' }, { effort: 'max' }]);
    host.assertEachRequestExtendsTheLast();
  });
});
