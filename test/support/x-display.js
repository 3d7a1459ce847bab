// A real X server of the test's own, which lets in only those who have its cookie.
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from './editor/install.js';
import { startGroup } from './editor/processes.js';
import { cleanEnvironment, scratchFolder, until } from './scratch.js';

const PACKAGES = { Xvfb: 'xvfb', xdotool: 'xdotool', xwd: 'x11-apps', xev: 'x11-utils', xmessage: 'x11-utils' };

/** An Xauthority file with one cookie, for any display. */
function authorityFile() {
  const counted = (bytes) => Buffer.concat([Buffer.from([0, bytes.length]), bytes]);
  const fields = ['', '', 'MIT-MAGIC-COOKIE-1', randomBytes(16)].map((field) => counted(Buffer.from(field)));
  const file = join(scratchFolder(), 'Xauthority');
  writeFileSync(file, Buffer.concat([Buffer.from([255, 255]), ...fields]));
  return file;
}

export async function startDisplay(screen = '1024x768x24') {
  for (const [program, debianPackage] of Object.entries(PACKAGES)) findProgram([program], debianPackage);
  const XAUTHORITY = authorityFile();
  const options = `-displayfd 1 -nolisten tcp -noreset -screen 0 ${screen}`.split(' ');
  const server = startGroup('Xvfb', [...options, '-auth', XAUTHORITY], cleanEnvironment());
  const name = `:${await until(() => /^(\d+)\n/m.exec(server.output())?.[1], 60_000)}`;
  const env = { ...cleanEnvironment(), XAUTHORITY, DISPLAY: name };
  const windows = [];
  return {
    name,
    XAUTHORITY,
    /** Starts a program, and waits until its window with this title is on the screen. */
    async open(title, program, ...args) {
      const window = startGroup(program, args, env);
      windows.push(window);
      await startGroup('xdotool', ['search', '--sync', '--onlyvisible', '--name', title], env).exited;
      return window;
    },
    async stop() {
      await Promise.all([...windows, server].map((group) => group.stop()));
    },
  };
}

/** Opens a window that records what the mouse and keyboard do in it. */
export async function openRecorder(display, geometry) {
  const window = await display.open('Event Tester', 'xev', '-geometry', geometry, '-bw', '0');
  let start = 0;
  const field = (text, pattern) => pattern.exec(text)?.[1];
  return {
    forget: () => void (start = window.output().length),
    events: (type) =>
      window
        .output()
        .slice(start)
        .split(/\n(?=\w+ event)/)
        .filter((text) => text.startsWith(type) && /same_screen/.test(text))
        .map((text) => ({
          at: field(text, /root:\((.*?)\)/),
          button: Number(field(text, /button (\d+)/)),
          state: Number(field(text, /state (0x\w+)/)),
          key: field(text, /keysym \w+, (\w+)/),
        })),
  };
}
