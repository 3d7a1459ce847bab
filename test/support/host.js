// Patchbay's core without an editor: the real loop, log, policy and MCP clients, against the strict fake API.
import assert from 'node:assert/strict';
import { Chats } from '../../src/agent/chats.ts';
import { Claude, PATIENCE } from '../../src/claude/client.ts';
import { ConversationStore } from '../../src/conversation/store.ts';
import { Consent } from '../../src/permissions/consent.ts';

import { Redactor } from '../../src/text/redactor.ts';
import { coreTools } from '../../src/tools/builtin/index.ts';
import { Catalogue } from '../../src/tools/catalogue.ts';
import { textResult } from '../../src/tools/tool.ts';
import { extendsRequest, FakeApi } from './fake-api/index.js';
import { makePolicy } from './policy.js';
import { makeRegistry } from './registry.js';
import { cleanEnvironment, scratchFolder, until } from './scratch.js';
import { testWorkers } from './workers.js';

export const DIALECTS = ['claude', 'plain'];

/** A tool that lives in the test. It calls out, so it asks, unless given other `effects`. */
export function testTool(
  name,
  run = async () => textResult(`${name} ran`),
  { effects = [{ kind: 'call-out' }], ...rest } = {},
) {
  const prepare = (input) => ({ effects, run: (context) => run(input, context) });
  return {
    server: 'test',
    name,
    description: name,
    inputSchema: { type: 'object' },
    provider: { scope: 'user', id: 'test' },
    prepare,
    ...rest,
  };
}

/** A tiny catalogue is loaded outright, so without this most tests would have nothing to search for. */
const BALLAST = testTool('ballast', undefined, { server: undefined, description: 'x'.repeat(2000) });

/** One window. Tests change `settings`, `rules`, `tools` and `surroundings` as a user would, at any time. */
export class Host {
  constructor(api, options) {
    const { dialect = 'claude', storage = scratchFolder(), workspace = scratchFolder(), patience } = options;
    Object.assign(this, { api, options, storage, workspace, env: options.env ?? cleanEnvironment() });
    this.settings = {
      model: 'claude-opus-5-6',
      dialect,
      toolSearch: 'local',
      serverTools: [],
      advisorModel: 'claude-fable-5-2',
      compactAt: 120_000,
      maxSteps: 50,
      maxSpend: 5,
      ...options.settings,
    };
    this.rules = { allow: [], ask: [], deny: [], ...options.rules };
    this.tools = options.tools ?? [];
    this.surroundings = {};
    this.trusted = options.trusted ?? true;
    this.redactor = new Redactor();
    this.redactor.remember(api.key);
    this.consent = new Consent(storage);
    this.policy = makePolicy(this);
    this.registry = makeRegistry(this);

    this.catalogue = new Catalogue();

    const ballast = options.tiny ? [] : [BALLAST];
    const sources = [{ tools: () => ballast }, { tools: () => this.tools }, this.registry];
    for (const source of [coreTools(this.catalogue, options.workers), ...sources]) this.catalogue.add(source);
    const claude = new Claude({ baseUrl: api.url, key: api.key }, { ...PATIENCE, firstWaitMs: 5, ...patience });
    this.chats = new Chats(new ConversationStore(storage), {
      catalogue: this.catalogue,
      policy: this.policy,
      redactor: this.redactor,
      workers: options.workers,
      claude: async () => claude,
      settings: () => this.settings,
      surroundings: async () => this.surroundings,
    });
    this.setServers(options.servers ?? {});
  }

  get chat() {
    return this.chats.current;
  }

  get items() {
    return this.chat.conversation.transcript.items;
  }

  get calls() {
    return this.items.filter(({ kind }) => kind === 'call');
  }

  setServers(servers, scope = 'user') {
    this.registry.update(
      Object.entries(servers).map(([name, value]) => ({ name, scope, folder: this.workspace, value })),
    );
  }

  /** Sends a message and waits for the turn to end. */
  async ask(text = 'go', options = {}) {
    await this.chat.send(text, options);
    await this.chat.idle;
  }

  question() {
    return until(() => this.chat.live.activity.questions[0]);
  }

  /** Answers the next question, and returns it. */
  async answer(answer = { accepted: true }) {
    const question = await this.question();
    this.chat.live.answer(question.id, answer);
    return question;
  }

  assertEachRequestExtendsTheLast() {
    const bodies = this.api.requests.map(({ body }) => body);
    assert.ok(bodies.length > 1, 'there are requests to compare');
    bodies
      .slice(1)
      .forEach((body, i) => assert.ok(extendsRequest(bodies[i], body), `request ${i + 1} extends request ${i}`));
  }

  async close() {
    await Promise.all([this.chats.dispose(), this.registry.dispose()]);
  }
}

/**
 * Call it inside `describe`. It returns `start(options)`, and after each test closes the hosts and fails if the API
 * refused a request. `start({ after: host })` opens another window on that host's storage and API, as after a crash.
 */
export function useHosts() {
  const hosts = [];
  afterEach(async () => {
    const started = hosts.splice(0);
    await Promise.all(started.map((host) => host.close()));
    for (const { api } of started) api.close();
    assert.deepEqual(
      started.flatMap(({ api }) => api.refusals),
      [],
    );
  });
  return async ({ after, waitForServers = true, ...given } = {}) => {
    const options = after
      ? { ...after.options, storage: after.storage, workspace: after.workspace, env: after.env, ...given }
      : given;
    const host = new Host(after?.api ?? (await FakeApi.start({ profile: options.dialect })), {
      ...options,
      workers: await testWorkers(),
    });
    hosts.push(host);
    if (waitForServers) await host.catalogue.settled(20_000);
    return host;
  };
}
