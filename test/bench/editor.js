// The installed package in a real editor, with a way into its extension host.
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { Editor } from '../support/editor/index.js';
import { scratchFolder } from '../support/scratch.js';
import { TimedApi } from './timed-api.js';

/** About how long a person takes to type a short message. */
const TYPING_MS = 2_000;

class BenchEditor extends Editor {
  #probes = createServer((socket) => {
    this.#probe = { socket: socket.on('error', () => {}), answers: createInterface({ input: socket }) };
  });
  #probe;

  async start(settings) {
    const BENCH_SOCKET = join(scratchFolder(), 'probe');
    await once(this.#probes.listen(BENCH_SOCKET), 'listening');
    this.timedApi = await TimedApi.start();
    await super.start({
      settings,
      // The profile is there by now, and the editor has not yet looked for extensions.
      env: ({ profile }) => {
        cpSync(new URL('probe', import.meta.url), join(profile.folder, 'extensions', 'probe'), { recursive: true });
        return { BENCH_SOCKET };
      },
    });
    await this.command('refreshServers');
  }

  async close() {
    this.timedApi?.close();
    this.#probe?.socket.destroy();
    this.#probes.close();
    await super.close();
  }

  /** Runs `async ({ vscode, require }, argument) => value` in the extension host. It can use no variable of its file. */
  async inHost(work, argument) {
    const { socket, answers } = await this.until(() => this.#probe);
    socket.write(`${JSON.stringify({ source: `(${work})`, argument })}\n`);
    const { value, error } = JSON.parse((await once(answers, 'line'))[0]);
    if (error) throw new Error(error);
    return value;
  }

  /** Runs `patchbay.<name>` to its end. */
  command(name, ...args) {
    return this.inHost(
      async ({ vscode }, call) => vscode.commands.executeCommand(...call),
      [`patchbay.${name}`, ...args],
    );
  }

  /** Changes the servers, and fills the cache of their tools. */
  async setServers(servers) {
    await this.setSettings({ 'patchbay.mcpServers': servers });
    await this.command('refreshServers');
  }

  /** Gives a new extension host, in a window that has not opened Patchbay and will show an empty chat when it does. */
  async restart() {
    await this.command('newChat');
    await this.inHost(async ({ vscode }) => {
      // A window that closes at once has not yet saved its compiled code.
      await new Promise((resolve) => setTimeout(resolve, 2_000));
      await vscode.commands.executeCommand('workbench.action.closeAuxiliaryBar');
      await vscode.commands.executeCommand('workbench.view.explorer');
      setTimeout(() => vscode.commands.executeCommand('workbench.action.reloadWindow'), 50);
    });
    this.#probe = undefined;
    await this.until(() => this.#probe);
    await this.#quiet();
  }

  /** Loads and activates Patchbay. Gives the milliseconds that the editor counts for that, and those until a search had answered. */
  activate() {
    return this.inHost(async ({ vscode }) => {
      const extension = vscode.extensions.getExtension('patchbay.patchbay');
      if (extension.isActive) throw new Error('Patchbay was active in a window that had not opened it.');
      const started = performance.now();
      const patchbay = await extension.activate();
      const asked = performance.now() - started;
      await patchbay.searchTools('list files');
      const marks = globalThis.MonacoPerformanceMarks.getMarks();
      const at = (name) => marks.find((mark) => mark.name === `code/extHost/${name}/patchbay.patchbay`).startTime;
      const span = (step) => at(`did${step}`) - at(`will${step}`);
      const active = span('LoadExtensionCode') + span('ActivateExtension');
      return { active, asked, searched: performance.now() - started };
    });
  }

  /** Types a message in a new chat. Gives the milliseconds from the Enter key to its request's arrival at `timedApi`. */
  async timeSend(text, typingMs = TYPING_MS) {
    await this.command('newChat');
    await this.panel.getByText('Done.').waitFor({ state: 'hidden' });
    await this.composer.fill(text);
    await sleep(typingMs);
    await this.composer.evaluate((box) =>
      box.addEventListener('keydown', () => (box.dataset.pressedAt = Date.now()), { capture: true, once: true }),
    );
    this.timedApi.script();
    await this.composer.press('Enter');
    const { date } = await this.until(() => this.timedApi.requests[0]);
    await this.see('Done.');
    return date - Number(await this.composer.getAttribute('data-pressed-at'));
  }

  /** The extension host's bytes after collecting garbage: those in use, and those that the process holds. */
  memory() {
    return this.inHost(async ({ require }) => {
      require('node:v8').setFlagsFromString('--expose-gc');
      const collect = require('node:vm').runInNewContext('gc');
      for (let pass = 0; pass < 3; pass++) await new Promise((resolve) => setTimeout(resolve, 50, collect()));
      const { heapUsed, external, rss } = process.memoryUsage();
      return { used: heapUsed + external, resident: rss };
    });
  }

  /** Waits until the editor's own extensions have finished starting. */
  #quiet() {
    return this.until(() =>
      this.inHost(async () => {
        const before = performance.eventLoopUtilization();
        await new Promise((resolve) => setTimeout(resolve, 700));
        return performance.eventLoopUtilization(before).utilization < 0.02;
      }),
    );
  }
}

/** Gives what `measure(editor)` gives. `settings` may be a function of the editor. */
export async function inEditor(settings, measure) {
  const editor = new BenchEditor();
  try {
    await editor.start(settings);
    return await measure(editor);
  } finally {
    await editor.close();
  }
}
