import * as vscode from 'vscode';
import { readSnippet, type Draft } from '../../mcp/config/snippet';
import { count } from '../../text/count';
import { describeError } from '../../text/errors';
import { inform, withoutLinks } from '../notices';
import { labelOf, projectFiles, USER_SETTINGS, type Place } from '../places';
import { openFolders } from '../workspace';
import type { Roster } from './roster';
import { isTaken, saveOwnDrafts } from './save';

const TITLE = 'Add MCP Server';

export async function addServer(roster: Roster): Promise<void> {
  const drafts = await askForSnippet();
  const place = drafts && (await askForPlace());
  if (!place) return;
  const named: Draft[] = [];
  for (const draft of drafts) {
    const isFree = (name: string) => !isTaken(roster, name, place) && !named.some((other) => other.name === name);
    const name = await askForName(draft.name, isFree);
    if (!name) return;
    named.push({ ...draft, name });
  }
  const moved = await saveOwnDrafts(roster, named, place);
  const secrets = moved ? ` ${count(moved, 'secret')} went into secret storage instead of the file.` : '';
  inform(`Added ${named.map(({ name }) => name).join(', ')}.${secrets}`);
}

async function askForSnippet(): Promise<Draft[] | undefined> {
  const read = async (text: string) => readSnippet(await withLineBreaks(text));
  const text = await vscode.window.showInputBox({
    title: TITLE,
    prompt: "A command line, a URL, or the snippet from the server's README.",
    placeHolder: 'npx -y @modelcontextprotocol/server-memory',
    ignoreFocusOut: true,
    validateInput: (typed) =>
      typed.trim()
        ? read(typed).then(
            () => undefined,
            (error: unknown) => withoutLinks(describeError(error)),
          )
        : undefined,
  });
  return text?.trim() ? read(text) : undefined;
}

/** The box has one line, and TOML and `//` comments need theirs. The clipboard still has what was pasted. */
async function withLineBreaks(text: string): Promise<string> {
  if (!/\[mcp_servers|(^|\s)\/\//.test(text)) return text;
  const copied = await vscode.env.clipboard.readText();
  return copied.replace(/\s/g, '') === text.replace(/\s/g, '') ? copied : text;
}

async function askForPlace(): Promise<Place | undefined> {
  const shared = vscode.workspace.isTrusted ? openFolders().flatMap((folder) => projectFiles(folder).toReversed()) : [];
  if (shared.length === 0) return USER_SETTINGS;
  const items = [USER_SETTINGS, ...shared].map((place) => ({
    label: labelOf(place),
    description: place.file ? 'This folder, shared with other people and hosts' : 'Every workspace, for you alone',
    place,
  }));
  const picked = await vscode.window.showQuickPick(items, { title: `${TITLE}: where`, ignoreFocusOut: true });
  return picked?.place;
}

async function askForName(suggestion: string, isFree: (name: string) => boolean): Promise<string | undefined> {
  const name = await vscode.window.showInputBox({
    title: `${TITLE}: name`,
    prompt: 'Claude and your permission rules know the server by this name.',
    value: suggestion,
    ignoreFocusOut: true,
    validateInput(text) {
      if (!text.trim()) return 'A server needs a name.';
      return isFree(text.trim()) ? undefined : 'There is a server with this name already.';
    },
  });
  return name?.trim();
}
