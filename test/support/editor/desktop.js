// Desktop VS Code, which Playwright drives as an Electron app.
import { resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import spawn from 'cross-spawn';
import { PACKAGE } from './profile.js';

/** All that an app needs of the developer's environment to open a window. */
const WINDOWING = ['DISPLAY', 'WAYLAND_DISPLAY', 'XAUTHORITY', 'XDG_RUNTIME_DIR', 'SystemRoot'];

export function commandLine({ profile, env, trust, workspace }) {
  return {
    args: [
      ...profile.args,
      '--no-sandbox',
      '--disable-updates',
      '--skip-welcome',
      '--skip-release-notes',
      '--force-disable-user-env',
      '--use-inmemory-secretstorage',
      ...(trust ? ['--disable-workspace-trust'] : []),
      workspace,
    ],
    env: { ...Object.fromEntries(WINDOWING.map((name) => [name, process.env[name]])), ...env },
  };
}

export async function installPackage({ executable, profile, env }) {
  const args = [...profile.args, '--force', `--install-extension=${PACKAGE}`];
  const { status, error, stderr } = spawn.sync(resolveCliPathFromVSCodeExecutablePath(executable), args, { env });
  if (status !== 0) throw new Error(`VS Code did not install ${PACKAGE}: ${String(error ?? stderr)}`);
}

export async function openWindow(launch) {
  const { _electron: electron } = await import('playwright-core');
  const app = await electron.launch({ executablePath: launch.executable, ...commandLine(launch) });
  const page = await app.firstWindow();
  return { page, close: () => app.close(), load: () => page.setViewportSize(launch.viewport) };
}
