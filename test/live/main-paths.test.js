// The main paths against the real API, which bills the key in ANTHROPIC_API_KEY.
// PATCHBAY_LIVE_URL names another endpoint, and PATCHBAY_LIVE_MODEL another model.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PATIENCE } from '../../src/claude/client.ts';
import { withFiles } from '../support/files.js';
import { DIALECTS, Host } from '../support/host.js';
import { makeImage } from '../support/images.js';
import { scratchFolder, until } from '../support/scratch.js';
import { everythingServer, filesystemServer, memoryServer } from '../support/servers.js';
import { addShell } from '../support/shell.js';
import { testWorkers } from '../support/workers.js';

const {
  ANTHROPIC_API_KEY: key,
  PATCHBAY_LIVE_URL: url = 'https://api.anthropic.com',
  PATCHBAY_LIVE_MODEL: model = 'claude-opus-5-6',
} = process.env;
if (!key) throw new Error('Set ANTHROPIC_API_KEY to run the live tests.');

const SUM = 'Use the sum tool of the server "everything" on 1200 and 34, and tell me what it says.';

describe('the real API', () => {
  let host;

  async function start({ dialect, settings, rules = { allow: ['everything/get-sum'] } } = {}) {
    const servers = {
      everything: everythingServer(),
      files: filesystemServer(scratchFolder()),
      memory: memoryServer(join(scratchFolder(), 'memory.jsonl')),
    };
    const limits = { model, maxSteps: 8, maxSpend: 1, ...settings };
    const workers = await testWorkers();
    host = addShell(new Host({ url, key }, { dialect, settings: limits, rules, servers, workers, patience: PATIENCE }));
    withFiles(host);
    await host.catalogue.settled(20_000);
  }

  /** A first message without a clue in it loads nothing, so the next one needs a search. */
  const greet = () => host.ask('Hello.');
  const answer = () => host.items.at(-1).text;
  const outcomeOf = (tool) => host.calls.findLast((call) => call.tool === tool)?.state;

  afterEach(async () => {
    await host.close();
    assert.deepEqual(
      host.items.filter(({ level }) => level === 'error'),
      [],
    );
  });

  /** Patchbay mends a refused request by opening a new segment, which would hide the refusal. */
  const assertNothingWasMended = () => assert.equal(host.chat.conversation.history.segment.recap, '');

  for (const dialect of DIALECTS) {
    it(`searches, runs a tool, answers and reads its cache (${dialect})`, async () => {
      await start({ dialect });
      await greet();
      await host.ask(SUM);
      assert.deepEqual([outcomeOf('search_tools'), outcomeOf('get-sum')], ['ok', 'ok']);
      assert.match(answer(), /1,?234/);
      assert.ok(host.chat.conversation.usage.cachedTokens > 0);
      assertNothingWasMended();
    });

    it(`goes on after Deny and after Stop (${dialect})`, async () => {
      await start({ dialect, rules: {} });
      const asked = () => until(() => host.chat.live.activity.questions[0], 120_000);
      await host.chat.send(SUM);
      host.chat.live.answer((await asked()).id, { accepted: false, reason: 'Not yet. Wait for my next message.' });
      await host.chat.idle;
      await host.chat.send(`Now I will allow it. ${SUM}`);
      await asked();
      await host.chat.stop();
      await host.ask('Never mind. Reply with the word pelican.');
      assert.match(answer(), /pelican/i);
      assertNothingWasMended();
    });

    it(`uses the shell and the editor tool (${dialect})`, async () => {
      await start({ dialect, rules: { allow: ['bash(echo *)'] } });
      const path = join(host.workspace, 'word.txt');
      writeFileSync(path, 'marmalade');
      await host.ask(`View ${path} with the editor tool, then echo its word with bash.`);
      assert.deepEqual([outcomeOf('str_replace_based_edit_tool'), outcomeOf('bash')], ['ok', 'ok']);
    });
  }

  for (const toolSearch of ['anthropic-bm25', 'anthropic-regex', 'off']) {
    it(`takes every server's schemas with tool search ${toolSearch}`, async () => {
      await start({ settings: { toolSearch } });
      await greet();
      await host.ask(SUM);
      assert.equal(outcomeOf('get-sum'), 'ok');
      assert.deepEqual(host.catalogue.setAside, []);
      assertNothingWasMended();
    });
  }

  it('remembers across a compaction', async () => {
    await start();
    await host.ask(`My word is marmalade. ${SUM}`);
    await host.chat.compact();
    await host.chat.idle;
    await host.ask('What was my word?');
    assert.match(answer(), /marmalade/i);
  });

  it('takes an image', async () => {
    await start();
    const attachments = [{ label: 'image.png', content: [{ type: 'image', data: makeImage(64, 64) }] }];
    await host.ask('In a word, what colour is this?', { attachments });
    assertNothingWasMended();
  });

  it('searches the web, and takes its own results back', async () => {
    await start({ settings: { serverTools: ['web_search'] } });
    await host.ask('Search the web once for the Model Context Protocol, and answer in one line.');
    assert.equal(outcomeOf('web_search'), 'ok');
    await host.ask('Thank you.');
    assertNothingWasMended();
  });
});
