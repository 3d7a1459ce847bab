// What the tests in the extension host share. After each test the settings, the chat and the API are as new.
import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { FakeApi } from '../support/fake-api/index.js';

/** The fake API that the extension talks to. */
export let api;
/** What `activate` returned. */
export let patchbay;
export const workspace = vscode.workspace.workspaceFolders[0].uri.fsPath;

const changed = [];
const save = (key, value, target = vscode.ConfigurationTarget.Global) =>
  vscode.workspace.getConfiguration('patchbay').update(key, value, target);

/** Saves `patchbay.<key>` for the rest of this test, in the user's settings unless `target` says otherwise. */
export function configure(key, value, target) {
  changed.push({ key, target });
  return save(key, value, target);
}

/** Runs `patchbay.<name>`. */
export const command = (name, ...args) => vscode.commands.executeCommand(`patchbay.${name}`, ...args);

export const rootHooks = {
  async beforeAll() {
    api = await FakeApi.start();
    await save('baseUrl', api.url);
    patchbay = await vscode.extensions.getExtension('patchbay.patchbay').activate();
  },
  async afterEach() {
    await command('newChat');
    for (const { key, target } of changed.splice(0)) {
      await save(key, key === 'baseUrl' && !target ? api.url : undefined, target);
    }
    const { refusals } = api;
    api.reset();
    assert.deepEqual(refusals, []);
  },
  afterAll: () => api.close(),
};
