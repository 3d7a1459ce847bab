import assert from 'node:assert/strict';
import { textResult } from '../../../src/tools/tool.ts';
import { call, extendsRequest, FakeApi, resultsIn, search } from '../../support/fake-api/index.js';
import { DIALECTS, Host, testTool } from '../../support/host.js';
import { testWorkers } from '../../support/workers.js';
import { contextTokens, number } from '../measures.js';
import { devServers } from '../servers.js';
import { percent } from '../sets.js';

/** Gives the requests that `use(host)` causes. */
async function requestsOf(options, use) {
  const api = await FakeApi.start({ profile: options.dialect });
  const host = new Host(api, { ...options, workers: await testWorkers(), rules: { allow: ['*/*'] } });
  try {
    await use(host);
    assert.deepEqual(api.refusals, []);
    return api.requests.map(({ body }) => body);
  } finally {
    await host.close();
    api.close();
  }
}

const CALLS = [
  ['memory', 'read_graph'],
  ['github', 'get_me'],
  ['filesystem', 'list_allowed_directories'],
  ['slack', 'slack_list_channels'],
  ['playwright', 'browser_close'],
];

/** Ten turns of a search, a call and an answer. Before each, one server comes and another goes. */
async function changingServers(data, dialect) {
  const all = devServers(data);
  const requests = await requestsOf({ dialect }, async (host) => {
    for (let turn = 0; turn < 10; turn++) {
      const present = [turn, turn + 1].map((n) => CALLS[n % CALLS.length]);
      host.setServers(Object.fromEntries(present.map(([server]) => [server, all[server]])));
      await host.catalogue.settled(60_000);
      const name = present[0].join('__');
      host.api.script(search(name), call(name), 'Done.');
      await host.ask(`Task ${turn}`);
      assert.equal(JSON.parse(resultsIn(host.api.last)[0].text).name, present[0][1]);
    }
  });
  assert.equal(requests.length, 30);
  return percent(requests.slice(1).map((request, i) => extendsRequest(requests[i], request)));
}

const ISSUES = Array.from({ length: 7_300 }, (_, i) => ({
  number: i + 1,
  title: `Saving fails in case ${i} of the editor`,
  state: i % 3 ? 'closed' : 'open',
  user: { login: `user${i % 97}`, id: 5_000 + (i % 97) },
  labels: i % 7 ? [] : [{ name: 'bug' }],
  created_at: new Date(Date.UTC(2026, 0, 1, i)).toISOString(),
  body: 'Open a file, change a line and save it. The change is gone after a reload, and nothing is logged.',
}));

/** All that the call, its preview, finding `read_result`, a query and its answer add. */
async function bigResult(dialect) {
  const json = JSON.stringify(ISSUES);
  assert.ok(json.length >= 2e6);
  const tools = [testTool('list_issues', async () => textResult(json), { alwaysLoad: true })];
  const query = "data.filter(({ state, labels }) => state === 'open' && labels.length > 0).length";
  const handleIn = ({ messages }) => /stored as (\w+)/.exec(JSON.stringify(messages))[1];
  const requests = await requestsOf({ dialect, tools }, (host) => {
    host.api.script(call('test__list_issues'), search('read_result'), (body) =>
      call('read_result', { handle: handleIn(body), query }),
    );
    return host.ask('How many bugs are open?');
  });
  assert.equal(resultsIn(requests.at(-1))[0].text, String(Math.ceil(ISSUES.length / 21)));
  return number(contextTokens(requests.at(-1)) - contextTokens(requests[0]));
}

export default async function context({ data }) {
  const inBoth = async (measure) => (await Promise.all(DIALECTS.map(measure))).join(' / ');
  return [
    {
      figure: '30 steps with servers coming and going, requests that extend the last: `claude` / `plain`, %',
      value: await inBoth((dialect) => changingServers(data, dialect)),
      target: '100',
    },
    {
      figure: 'a question answered from 2 MB of JSON: `claude` / `plain`, tokens added',
      value: await inBoth(bigResult),
      target: '≤ 6,000, aim 2,000',
    },
  ];
}
