import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'jsonc-parser';

export const REPOSITORY = fileURLToPath(new URL('../../..', import.meta.url));
export const PACKAGE = join(REPOSITORY, 'patchbay.vsix');

/** Keeps the editor off the network, and its own chat, welcome page and hints out of the way. */
const QUIET = {
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'git.openRepositoryInParentFolders': 'never',
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'remote.autoForwardPorts': false,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'typescript.disableAutomaticTypeAcquisition': true,
  'update.mode': 'none',
  'window.commandCenter': false,
  'window.dialogStyle': 'custom',
  'workbench.enableExperiments': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
};

/** Writes `{ 'relative/path': content }` under a folder. Anything but text and bytes is written as JSON. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    const isRaw = typeof content === 'string' || content instanceof Uint8Array;
    writeFileSync(path, isRaw ? content : JSON.stringify(content, null, 2));
  }
}

/** An editor's settings, state and extensions, apart from those of the developer's own editor. */
export class Profile {
  constructor(folder, { isDesktop }) {
    this.folder = folder;
    this.userData = join(folder, 'data');
    this.args = [`--user-data-dir=${this.userData}`, `--extensions-dir=${join(folder, 'extensions')}`];
    // code-server reads two files of user settings, and notices outside changes to this one only.
    this.settingsFile = isDesktop ? 'User/settings.json' : 'Machine/settings.json';
    if (!existsSync(this.userData)) writeFiles(this.userData, { 'User/settings.json': QUIET });
  }

  /** The settings in which this profile differs from a new one. */
  savedSettings() {
    const path = join(this.userData, this.settingsFile);
    const saved = existsSync(path) && parse(readFileSync(path, 'utf8'));
    return Object.fromEntries(Object.entries(saved || {}).filter(([key, value]) => value !== QUIET[key]));
  }

  writeSettings(settings, file = this.settingsFile) {
    writeFiles(this.userData, { [file]: { ...QUIET, ...settings } });
  }
}
