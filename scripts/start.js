// Opens the packaged extension on a copy of the example workspace, in an editor profile of its own.
import { randomBytes } from 'node:crypto';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import * as codeServer from '../test/support/editor/code-server.js';
import * as desktop from '../test/support/editor/desktop.js';
import { findEditor } from '../test/support/editor/install.js';
import { startGroup } from '../test/support/editor/processes.js';
import { Profile, REPOSITORY } from '../test/support/editor/profile.js';
import { cleanEnvironment } from '../test/support/scratch.js';
import { everythingServer, filesystemServer, memoryServer } from '../test/support/servers.js';
import { startStandIn } from '../test/support/stand-in.js';

const hasKey = Boolean(process.env.ANTHROPIC_API_KEY?.trim());
// Apart, so that Claude is never sent a chat that the stand-in wrote.
const folder = join(REPOSITORY, '.cache', 'start', hasKey ? 'claude' : 'stand-in');
const workspace = join(folder, 'workspace');
cpSync(join(REPOSITORY, 'examples', 'workspace'), workspace, { recursive: true, force: false });

const { executable, isDesktop } = await findEditor();
const standIn = hasKey ? undefined : await startStandIn(join(workspace, 'todo.md'));
const profile = new Profile(folder, { isDesktop });
profile.writeSettings({
  'workbench.startupEditor': 'readme',
  'patchbay.mcpServers': {
    everything: everythingServer(),
    files: filesystemServer(workspace),
    memory: memoryServer(join(folder, 'memory.jsonl')),
  },
  ...profile.savedSettings(),
  ...(standIn && { 'patchbay.baseUrl': standIn.url, 'patchbay.apiDialect': 'claude' }),
});

const launch = {
  executable,
  profile,
  workspace,
  trust: true,
  password: randomBytes(12).toString('hex'),
  env: standIn ? { ...cleanEnvironment(), ANTHROPIC_API_KEY: standIn.key } : process.env,
};

async function openDesktop() {
  await desktop.installPackage(launch);
  const { args, env } = desktop.commandLine(launch);
  return startGroup(executable, args, env);
}

async function openCodeServer() {
  await codeServer.installPackage(launch);
  const server = await codeServer.serve(launch);
  console.log(`\nOpen:      ${server.url.href}\nPassword:  ${launch.password}`);
  return server;
}

const editor = await (isDesktop ? openDesktop() : openCodeServer());
console.log(`
${hasKey ? 'Claude answers, on the key in ANTHROPIC_API_KEY.' : 'ANTHROPIC_API_KEY is not set, so a scripted stand-in answers.'}
Click Patchbay's icon in the activity bar and send a message. Ctrl+C stops the editor.
Files, settings and chats are kept in ${folder}.`);
const [code] = await editor.exited;
if (code) console.error(editor.output());
process.exit(code ?? 1);
