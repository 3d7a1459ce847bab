// Finds an editor and a browser, installing what is missing. All checkouts share one copy.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { CACHE, fromCondaForge } from '../conda.js';

const CODE_SERVER_VERSION = '4.114.0';
/** Holds the editor's path. It is written last, so an interrupted installation does not count. */
const RECORD = join(CACHE, 'editor-path');

/** The editor that PATCHBAY_EDITOR names, else the cached one, else a new one. */
export async function findEditor() {
  const executable = process.env.PATCHBAY_EDITOR || cachedEditor() || (await installEditor());
  if (!existsSync(executable)) throw new Error(`There is no editor at ${executable}.`);
  return { executable, isDesktop: !basename(executable).startsWith('code-server') };
}

function cachedEditor() {
  const executable = existsSync(RECORD) && readFileSync(RECORD, 'utf8');
  return executable && existsSync(executable) ? executable : undefined;
}

async function installEditor() {
  mkdirSync(CACHE, { recursive: true });
  const executable = await downloadDesktop().catch(installCodeServer);
  writeFileSync(RECORD, executable);
  return executable;
}

async function downloadDesktop() {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new Error('there is no display to show it on');
  }
  const { downloadAndUnzipVSCode } = await import('@vscode/test-electron');
  // It first asks which version is the newest, and gives up at once if that fails.
  return downloadAndUnzipVSCode({ version: 'stable', cachePath: CACHE });
}

function installCodeServer(desktopFailure) {
  const reason = `Desktop VS Code cannot be had: ${desktopFailure.message ?? desktopFailure}.`;
  if (!onPath('micromamba')) {
    throw new Error(
      `${reason} Put micromamba on PATH to install code-server, or set PATCHBAY_EDITOR to a VS Code or code-server executable.`,
    );
  }
  console.log(reason);
  return join(fromCondaForge('code-server', CODE_SERVER_VERSION), 'code-server');
}

/** The browser that shows code-server. */
export const findChromium = () => findProgram(['chromium', 'chromium-browser', 'google-chrome'], 'chromium');

/** The first of these programs on PATH. Root on Debian gets the package installed if there is none. */
export function findProgram(names, debianPackage) {
  const found = () => names.map(onPath).find(Boolean);
  if (!found() && process.getuid?.() === 0 && onPath('apt-get')) {
    run('apt-get', ['update', '-qq']);
    run('apt-get', ['install', '-qq', '--yes', '--no-install-recommends', debianPackage]);
  }
  if (!found()) throw new Error(`The tests need ${names[0]} on PATH. On Debian it is in the package ${debianPackage}.`);
  return found();
}

const run = (command, args) => execFileSync(command, args, { stdio: 'inherit' });

function onPath(program) {
  return process.env.PATH.split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync);
}
