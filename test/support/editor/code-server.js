// VS Code in a browser.
import { execFile } from 'node:child_process';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { until } from '../scratch.js';
import { findChromium } from './install.js';
import { startGroup } from './processes.js';
import { PACKAGE, writeFiles } from './profile.js';

const START_TIMEOUT_MS = 120_000;

function commandLine({ executable, profile, env, password }) {
  const config = { 'bind-addr': '127.0.0.1:0', auth: password ? 'password' : 'none' };
  writeFiles(profile.folder, { 'config.yaml': config });
  return {
    args: [`--config=${join(profile.folder, 'config.yaml')}`, ...profile.args],
    env: {
      ...env,
      // Its own Node lies beside it.
      PATH: [dirname(executable), env.PATH].join(delimiter),
      EXTENSIONS_GALLERY: '{}',
      PASSWORD: password,
      // Or it would add a login shell's environment to the one that it is given.
      VSCODE_CLI: '1',
    },
  };
}

export async function installPackage(launch) {
  const { args, env } = commandLine(launch);
  await promisify(execFile)(launch.executable, [...args, '--force', `--install-extension=${PACKAGE}`], { env });
}

/** Starts the server on a free loopback port. Its `url` opens the workspace. */
export async function serve(launch) {
  const { args, env } = commandLine(launch);
  args.push('--disable-telemetry', '--disable-update-check', '--disable-proxy');
  if (launch.trust) args.push('--disable-workspace-trust');
  const server = startGroup(launch.executable, args, env);
  const [, address] = await until(() => {
    if (server.hasEnded()) throw new Error(`code-server did not start:\n${server.output()}`);
    return /HTTP server listening on (\S+)\s/.exec(server.output());
  }, START_TIMEOUT_MS);
  const url = new URL(address);
  url.searchParams.set(launch.workspace.endsWith('.code-workspace') ? 'workspace' : 'folder', launch.workspace);
  return { ...server, url };
}

/** Starts the server and a browser, whose page is still blank. */
export async function serveToBrowser(launch) {
  const { chromium } = await import('playwright-core');
  const executablePath = findChromium();
  const server = await serve(launch);
  try {
    const browser = await chromium.launch({ executablePath, env: launch.env });
    const page = await browser.newPage({
      viewport: launch.viewport,
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    return { page, url: server.url, close: () => browser.close().finally(() => server.stop()) };
  } catch (error) {
    await server.stop();
    throw error;
  }
}

export async function openWindow(launch) {
  const { page, url, close } = await serveToBrowser(launch);
  return { page, close, load: () => page.goto(url.href, { waitUntil: 'commit' }) };
}
