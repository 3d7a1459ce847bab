// One window, its server and its user, with a model of what must hold whatever happens to them.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { failDisk } from '../disk.js';
import { FakeApi } from '../fake-api/index.js';
import { Host } from '../host.js';
import { testWorkers } from '../workers.js';
import { FragileServer } from './server.js';

export class World {
  /** Messages whose `send` resolved. */
  #accepted = [];
  /** The tickets of the calls that the user allowed. */
  #allowed = new Set();
  #serial = 0;

  /** `replies` are functions of the world; `answers` are true, false or 'stop', and repeat. */
  static async start({ dialect, replies, answers }) {
    const world = Object.assign(new World(), {
      answers,
      api: await FakeApi.start(),
      server: await FragileServer.start(),
    });
    world.api.script(...replies.map((reply) => () => reply(world)));
    await world.#openWindow({ dialect, workers: await testWorkers(), servers: { s: world.server.entry } });
    return world;
  }

  /** A number that no other call or message has. */
  ticket() {
    return ++this.#serial;
  }

  async send() {
    const text = `Message ${this.ticket()}.`;
    await this.host.chat.send(text);
    this.#accepted.push(text);
  }

  /** Sends a message, and runs `act` at that many updates into the turn. */
  async interrupt(updates, act) {
    const { chat } = this.host;
    let left = updates;
    let acted = Promise.resolve();
    const count = () => left-- === 0 && queueMicrotask(() => (acted = act()));
    await this.send();
    chat.live.on('update', count);
    await chat.idle;
    chat.live.off('update', count);
    await acted;
  }

  /** Sends a message while the disk is about to fail. After a crash, another window takes over. */
  async sendOnFailingDisk(fault) {
    const disk = failDisk(fault);
    try {
      await this.send().catch((error) => assert.ok(disk.failed, error));
      await this.host.chat.idle;
      if (fault.crash) await this.host.close();
    } finally {
      disk.mend();
    }
    if (fault.crash) await this.reload();
  }

  async reload() {
    const { options, storage, workspace, env, settings } = this.host;
    await this.host.close();
    await this.#openWindow({ ...options, storage, workspace, env, settings });
  }

  async check() {
    const { api, server } = this;
    const earlier = api.requests;
    assert.deepEqual(api.refusals, [], 'no request is refused');
    api.reset();
    await this.reload();
    Object.assign(this.host.settings, { maxSteps: 50 });
    await this.send();
    await this.host.chat.idle;
    assert.deepEqual(api.refusals, [], 'no request is refused');
    assert.equal(this.host.items.at(-1).text, 'Done.', 'the chat can continue');

    const unapproved = server.runs.filter((ticket) => !this.#allowed.has(ticket));
    assert.deepEqual(unapproved, [], 'nothing runs unapproved');
    assert.deepEqual(server.runs, [...new Set(server.runs)], 'nothing runs twice');

    const shown = this.host.items.filter(({ kind }) => kind === 'user').map(({ text }) => text);
    const sent = JSON.stringify([...earlier, ...api.requests].map(({ body }) => body.messages));
    const lost = this.#accepted.filter((text) => !shown.includes(text) || !sent.includes(text));
    assert.deepEqual(lost, [], 'no accepted message is lost');
  }

  async close() {
    await this.host.close();
    this.api.close();
    this.server.close();
    for (const folder of [this.host.storage, this.host.workspace, this.host.env.HOME])
      rmSync(folder, { recursive: true, force: true });
  }

  async #openWindow(options) {
    this.host = new Host(this.api, options);
    const { chat } = this.host;
    chat.live.on('update', ({ type }) => type === 'activity' && setImmediate(() => this.#answer(chat)));
    await this.host.catalogue.settled(20_000);
  }

  #answer(chat) {
    const [question] = chat.live.activity.questions;
    if (!question) return;
    const answer = this.answers[question.input.ticket % this.answers.length];
    if (answer === 'stop') return void chat.stop();
    if (answer) this.#allowed.add(question.input.ticket);
    chat.live.answer(question.id, { accepted: answer });
  }
}
