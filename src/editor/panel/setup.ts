import * as vscode from 'vscode';
import type { KeyCheck, Problem, Setup } from '../../protocol/updates';
import { displayName } from '../../tools/tool';
import type { Core } from '../feature';
import { agentSettings, ANTHROPIC_URL, baseUrl } from '../settings';

const MOST_RECENT = 3;

export async function describeSetup(core: Core, keyCheck: KeyCheck | undefined): Promise<Setup> {
  const { account, chats, features } = core;
  const isNewChat = chats.current.conversation.transcript.items.length === 0;
  const listed = isNewChat ? await chats.list() : [];
  const { model, effort, dialect, serverTools } = agentSettings();
  const url = baseUrl();
  const folders = vscode.workspace.workspaceFolders;
  return {
    model,
    effort,
    keyCheck,
    folder: folders?.length === 1 ? folders[0]!.uri.fsPath : undefined,
    key: await account.keySource(),
    gateway: url === ANTHROPIC_URL ? undefined : URL.canParse(url) ? new URL(url).host : url,
    serverTools: dialect === 'claude' ? serverTools : undefined,
    recent: listed.filter(({ id }) => id !== chats.current.conversation.id).slice(0, MOST_RECENT),
    servers: features.flatMap((feature) => feature.servers?.() ?? []),
    consents: features.flatMap((feature) => feature.consents?.() ?? []).map(({ give: _, ...request }) => request),
    problems: await problemsOf(core),
  };
}

export async function problemsOf({ catalogue, chats, features }: Core): Promise<Problem[]> {
  const waiting = chats.open
    .filter((chat) => chat !== chats.current && chat.live.activity.questions.length > 0)
    .map(async ({ conversation: { id } }) => ({
      subject: `“${await chats.title(id)}” waits for you`,
      text: 'That chat has a question, and cannot go on without your answer.',
      fix: { label: 'Show', command: 'patchbay.showHistory', args: [id] },
    }));
  const setAside = catalogue.setAside.map(({ tool, reason }) => ({
    subject: `${displayName(tool)} is set aside`,
    text: reason,
  }));
  return [...(await Promise.all(waiting)), ...features.flatMap((feature) => feature.problems?.() ?? []), ...setAside];
}
