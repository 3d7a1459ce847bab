import { homedir } from 'node:os';
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { withDenials } from '../../mcp/config/drafts';
import { findImportable, followingNames, type Importable } from '../../mcp/config/import';
import { liftSecrets } from '../../mcp/config/lift-secrets';
import type { HostFile } from '../../mcp/config/other-hosts';
import { count } from '../../text/count';
import { inform, warn } from '../notices';
import { folderSettings, labelOf, open, projectFiles, rewrite, USER_SETTINGS, type Place } from '../places';
import { openFolders } from '../workspace';
import type { Roster } from './roster';
import { freeName, isTaken, saveDrafts } from './save';

type Found = Importable['servers'][number];

interface Item extends vscode.QuickPickItem {
  place: Place;
  server?: Found;
  rules?: string[];
}

export async function importServers(roster: Roster, { globalStorageUri }: vscode.ExtensionContext): Promise<void> {
  const folder = vscode.workspace.isTrusted ? openFolders()[0] : undefined;
  const editorFolder = resolve(globalStorageUri.fsPath, '..', '..');
  const found = await findImportable({
    platform: process.platform,
    env: process.env,
    home: homedir(),
    folder,
    editorFolder,
  });
  if (found.problems.length > 0) warn(`Left out: ${found.problems.join(' ')}`);

  const placeFor = ({ scope }: HostFile, inWorkspace: (folder: string) => Place) =>
    scope === 'user' ? USER_SETTINGS : inWorkspace(folder!);
  const servers = found.servers
    .map((server) =>
      serverItem(
        server,
        placeFor(server.from, (root) => projectFiles(root).at(-1)!),
      ),
    )
    .filter(({ label, place }) => !isTaken(roster, label, place))
    .map((item, index, all) => ({ ...item, picked: all.findIndex(({ label }) => label === item.label) === index }));
  const denials = found.denials.map(({ from, rules }) => denialItem(from, rules, placeFor(from, folderSettings)));
  if (servers.length + denials.length === 0) {
    return inform(
      found.servers.length > 0
        ? 'Patchbay has a server for every name that your other hosts have.'
        : 'No servers were found for Claude Desktop, Claude Code, Cursor, Cline, Roo Code, Windsurf, Gemini CLI, Codex or VS Code on this machine.',
    );
  }

  const picked = await vscode.window.showQuickPick<Item>([...servers, ...denials], {
    title: 'Import Servers',
    placeHolder: 'Secrets go into secret storage. No approval comes along.',
    canPickMany: true,
    matchOnDescription: true,
    ignoreFocusOut: true,
  });
  if (picked?.length) inform(await save(roster, picked));
}

function serverItem(server: Found, place: Place): Item {
  const { config } = liftSecrets(server.config);
  const launch = 'url' in config ? config.url : [config.command, ...(config.args ?? [])].join(' ');
  const without = server.leftBehind.length > 0 ? ` · without ${server.leftBehind.join(', ')}` : '';
  return {
    label: server.name,
    description: `${server.from.host} → ${labelOf(place)}${without}`,
    detail: launch,
    place,
    server,
  };
}

function denialItem({ host }: HostFile, rules: string[], place: Place): Item {
  const label = count(rules.length, 'deny rule');
  return { label, description: `${host} → ${labelOf(place)}`, detail: rules.join(', '), picked: true, place, rules };
}

async function save(roster: Roster, items: readonly Item[]): Promise<string> {
  const servers: { place: Place; draft: Found; former: string }[] = [];
  for (const { server, place } of items) {
    if (!server) continue;
    const isUsed = (name: string) =>
      isTaken(roster, name, place) ||
      servers.some((other) => other.draft.name === name && other.place.file === place.file);
    servers.push({ place, draft: { ...server, name: freeName(server.name, isUsed) }, former: server.name });
  }
  const names = servers.map(({ former, draft }) => ({ former, name: draft.name }));
  const totals = { rules: 0, secrets: 0 };
  // The rules come first, so that no server is ever there without them.
  for (const group of Map.groupBy(items, ({ place }) => place.file).values()) {
    const rules = followingNames(
      group.flatMap((item) => item.rules ?? []),
      names,
    );
    if (rules.length > 0) await rewrite(await open(group[0]!.place), (text) => withDenials(text, rules));
    totals.rules += rules.length;
  }
  for (const group of Map.groupBy(servers, ({ place }) => place.file).values()) {
    totals.secrets += await saveDrafts(
      roster,
      group.map(({ draft }) => draft),
      group[0]!.place,
    );
  }
  return `Imported ${count(servers.length, 'server')}, ${count(totals.rules, 'deny rule')} and ${count(totals.secrets, 'secret')}.`;
}
