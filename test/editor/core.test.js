import assert from 'node:assert/strict';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { watched } from '../support/editor/watched-server.js';
import { call, resultsIn, search } from '../support/fake-api/index.js';
import { scratchFolder, until } from '../support/scratch.js';
import { everythingServer, filesystemServer, memoryServer } from '../support/servers.js';
import { api, command, configure, patchbay, workspace } from './window.js';

const memory = () => memoryServer(join(scratchFolder(), 'memory.jsonl'));
const sentMessages = () => JSON.stringify(api.last.messages);

function isAlive({ pid }) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

describe('commands', () => {
  it('registers every command that the manifest names', async () => {
    const { commands } = vscode.extensions.getExtension('patchbay.patchbay').packageJSON.contributes;
    const registered = await vscode.commands.getCommands();
    assert.deepEqual(
      commands.map((entry) => entry.command).filter((id) => !registered.includes(id)),
      [],
    );
  });

  it('ask resolves only when the whole turn has ended', async () => {
    await configure('mcpServers', { everything: everythingServer() });
    await configure('permissions', { allow: ['everything/get-sum'] });
    api.script(search('get-sum'), call('everything__get-sum', { a: 2, b: 3 }), 'Five.');
    await command('ask', 'What is 2 + 3?');
    assert.equal(api.requests.length, 3);
    assert.match(resultsIn(api.last)[0].text, /is 5/);
  });

  it('ask resolves when the turn fails', async () => {
    api.script({ http: { status: 403, type: 'permission_error', message: 'Not for you' } });
    await command('ask', 'Hello');
    assert.equal(api.requests.length, 1);
  });

  it('openChat keeps the chat, and newChat leaves it behind', async () => {
    await command('ask', 'Remember the aardvark');
    await command('openChat');
    await command('ask', 'And the badger');
    assert.match(sentMessages(), /aardvark.*badger/);
    await command('newChat');
    await command('ask', 'Only the capybara');
    assert.match(sentMessages(), /capybara/);
    assert.doesNotMatch(sentMessages(), /aardvark|badger/);
  });

  it('refreshServers resolves when each server has answered or failed', async () => {
    const working = watched(memory());
    const broken = watched({ command: process.execPath, args: ['-e', 'process.exit(3)'] });
    await configure('mcpServers', { working: working.entry, broken: broken.entry });
    await command('refreshServers');
    assert.equal((await patchbay.searchTools('read_graph', 1))[0].server, 'working');
    await until(() => !working.starts().some(isAlive));
    const failures = broken.starts().length;
    await command('refreshServers');
    assert.ok(broken.starts().length > failures, 'the failed server was tried again');
  });
});

describe('searchTools', () => {
  it('ranks the tools of real servers and the built-ins, under their own names', async () => {
    await configure('mcpServers', { 'my files': filesystemServer(workspace), memory: memory() });
    await command('refreshServers');
    const best = (query) => patchbay.searchTools(query, 1);
    assert.deepEqual(await best('move or rename a file'), [{ server: 'my files', name: 'move_file' }]);
    assert.deepEqual(await best('delete relations'), [{ server: 'memory', name: 'delete_relations' }]);
    assert.equal((await best('current_date'))[0].name, 'current_date');
    assert.equal((await patchbay.searchTools('file', 4)).length, 4);
    assert.deepEqual(await best('zzyzx'), []);
  });
});

describe('saving settings', () => {
  it('restarts only the servers whose entries changed', async () => {
    const [kept, edited, removed] = [watched(memory()), watched(memory()), watched(memory())];
    await configure('mcpServers', { kept: kept.entry, edited: edited.entry, removed: removed.entry });
    await command('refreshServers');
    for (const name of ['kept', 'edited', 'removed']) await command('startServer', name);
    const before = kept.starts();

    await configure('maxSteps', 7);
    await configure('mcpServers', { edited: { ...edited.entry, env: { EDITED: 'yes' } }, kept: kept.entry });
    await until(() => edited.starts().some(({ env }) => env.EDITED));
    const outdated = [...removed.starts(), ...edited.starts().filter(({ env }) => !env.EDITED)];
    await until(() => !outdated.some(isAlive));

    const found = await patchbay.searchTools('read_graph', 10);
    const owners = new Set(found.filter(({ name }) => name === 'read_graph').map(({ server }) => server));
    assert.deepEqual(owners, new Set(['kept', 'edited']));
    assert.deepEqual(kept.starts(), before);
    assert.ok(before.some(isAlive));
  });
});
