// SCHEDULES=10000 runs more of them, and SEED others.
import fc from 'fast-check';
import { call, overloaded, say, search, think } from '../support/fake-api/index.js';
import { DIALECTS } from '../support/host.js';
import { World } from '../support/schedules/world.js';

const { SCHEDULES = 60, SEED = 1 } = process.env;

const use = (world, name, options) => call(`s__${name}`, { ticket: world.ticket() }, options);
const REPLIES = {
  answer: () => 'Yes.',
  search: () => search('s__write', 's__fickle'),
  write: (world) => use(world, 'write'),
  mixed: (world) => [say('First'), think('Then'), use(world, 'write'), call('current_date'), use(world, 'missing')],
  parallel: (world) => ['peek', 'peek', 'fickle', 'peek'].map((name) => use(world, name)),
  killsServer: (world) => [use(world, 'fatal'), use(world, 'write')],
  empty: () => ({ content: [] }),
  cutCall: (world) => ({ content: [use(world, 'write', { json: '{"ticket":' })], stop: 'max_tokens' }),
  cutText: () => ({ content: [say('Half'), think('Hmm')], stop: 'max_tokens' }),
  refusal: (world) => ({ content: [use(world, 'write')], stop: 'refusal' }),
  unknownStop: (world) => ({ content: [use(world, 'write')], stop: 'new_reason' }),
  fillsWindow: (world) => ({ content: [use(world, 'peek')], usage: { input_tokens: 150_000 } }),
  overloaded: () => overloaded,
  rateLimited: () => ({ http: { status: 429, type: 'rate_limit_error', message: 'Slow down' } }),
  dropped: (world) => ({ content: [use(world, 'write'), say('Partial '.repeat(9))], fault: 'drop', after: 6 }),
};

function toggle(name, one, other) {
  return ({ host: { settings } }) => (settings[name] = settings[name] === one ? other : one);
}

/** Each is given the world, a point in the turn, and how much of a failing write gets through. */
const ACTIONS = {
  send: (world) => world.send(),
  stop: (world, at) => world.interrupt(at, () => world.host.chat.stop()),
  steer: (world, at) => world.interrupt(at, () => world.send()),
  serverDies: (world, at) => world.interrupt(at, () => world.server.die()),
  listChanges: (world, at) => world.interrupt(at, () => world.server.changeList()),
  crash: (world, writes, written) => world.sendOnFailingDisk({ writes, written, crash: true }),
  diskFills: (world, writes, written) => world.sendOnFailingDisk({ writes, written }),
  reload: (world) => world.reload(),
  resume: ({ host }) => host.items.length > 0 && host.chat.resume(),
  compact: ({ host }) => host.chat.conversation.history.messages.length > 0 && host.chat.compact(),
  newDay: (world) => (world.host.surroundings = { date: `Day ${world.ticket()}` }),
  changeModel: toggle('model', 'claude-haiku-4-5', 'claude-opus-5-6'),
  changeDialect: toggle('dialect', 'plain', 'claude'),
  searchOff: toggle('toolSearch', 'off', 'local'),
  hostedSearch: toggle('toolSearch', 'anthropic-bm25', 'local'),
  oneStep: toggle('maxSteps', 1, 50),
};

const oneOf = (table) => fc.constantFrom(...Object.keys(table));
const some = (item) => fc.array(item, { minLength: 1, maxLength: 14, size: 'max' });
const schedule = fc.record({
  dialect: fc.constantFrom(...DIALECTS),
  replies: some(oneOf(REPLIES)),
  answers: some(fc.constantFrom(true, true, true, false, 'stop')),
  actions: some(fc.tuple(oneOf(ACTIONS), fc.nat(20), fc.constantFrom(0, 0.5, 0.999, 1))),
});

async function play({ replies, actions, ...rest }) {
  const world = await World.start({ ...rest, replies: replies.map((name) => REPLIES[name]) });
  try {
    for (const [name, ...details] of actions) {
      await ACTIONS[name](world, ...details);
      await world.host.chat.idle;
    }
    await world.check();
  } finally {
    await world.close();
  }
}

describe('a chat under random faults', () => {
  it('is never refused, runs nothing unapproved or twice, loses no message and can go on', function () {
    this.timeout(SCHEDULES * 10_000);
    return fc.assert(fc.asyncProperty(schedule, play), { seed: Number(SEED), numRuns: Number(SCHEDULES) });
  });
});
