import { homedir } from 'node:os';
import * as vscode from 'vscode';
import type { AgentSettings } from '../agent/services';
import { EFFORTS } from '../claude/models';

export const ANTHROPIC_URL = 'https://api.anthropic.com';
const SERVER_TOOLS = ['web_search', 'web_fetch', 'code_execution', 'advisor'] as const;
const SEARCH_MODES = ['local', 'anthropic-bm25', 'anthropic-regex', 'off'] as const;

/** A setting's value in one scope. */
export interface Scoped {
  scope: 'user' | 'workspace';
  /** Where programs that this value defines start. */
  folder: string;
  value: unknown;
}

const configuration = (folder?: vscode.WorkspaceFolder) => vscode.workspace.getConfiguration('patchbay', folder);

/** The user's own value or the default. A workspace has no say. */
export function userSetting<T>(key: string): T {
  const { globalValue, defaultValue } = configuration().inspect<T>(key)!;
  return typeof globalValue === typeof defaultValue && globalValue !== null ? globalValue! : defaultValue!;
}

export async function saveSetting(key: string, value: unknown): Promise<void> {
  await configuration().update(key, value, vscode.ConfigurationTarget.Global);
}

/** Each scope's value by itself, narrowest last. VS Code's merged value would blend a workspace's into the user's. */
export function scopedSetting(key: string): Scoped[] {
  const { workspaceFolders: folders = [], workspaceFile, isTrusted } = vscode.workspace;
  const first = folders[0]?.uri.fsPath ?? homedir();
  const { globalValue, workspaceValue } = configuration().inspect(key)!;
  const scopes: Scoped[] = [
    // Launchers such as npx prefer programs in the current folder, so an untrusted one must not be it.
    { scope: 'user', folder: isTrusted ? first : homedir(), value: globalValue },
    { scope: 'workspace', folder: first, value: workspaceValue },
    ...(workspaceFile ? folders : []).map((folder) => ({
      scope: 'workspace' as const,
      folder: folder.uri.fsPath,
      value: configuration(folder).inspect(key)?.workspaceFolderValue,
    })),
  ];
  return scopes.filter(({ value }) => value !== undefined);
}

export function baseUrl(): string {
  return (
    userSetting<string>('baseUrl')
      .trim()
      .replace(/(\/v1)?\/*$/, '') || ANTHROPIC_URL
  );
}

export function agentSettings(): AgentSettings {
  const dialect = userSetting<string>('apiDialect');
  return {
    model: configuration().get<string>('model')?.trim() || configuration().inspect<string>('model')!.defaultValue!,
    dialect: dialect === 'claude' || (dialect !== 'plain' && baseUrl() === ANTHROPIC_URL) ? 'claude' : 'plain',
    toolSearch: SEARCH_MODES.find((mode) => mode === userSetting('toolSearch')) ?? 'local',
    serverTools: SERVER_TOOLS.filter((tool) => userSetting<Record<string, unknown>>('serverTools')[tool] === true),
    advisorModel: userSetting('advisorModel'),
    effort: EFFORTS.find((level) => level === userSetting('effort')),
    compactAt: userSetting('compactAt'),
    maxSteps: limit('maxSteps'),
    maxSpend: limit('maxSpend'),
  };
}

/** A workspace can lower a limit, never raise it. */
function limit(key: string): number {
  const values = [userSetting<number>(key), ...scopedSetting(key).map(({ value }) => Number(value))];
  return values[0]! > 0
    ? Math.min(...values.filter((value) => value > 0))
    : configuration().inspect<number>(key)!.defaultValue!;
}
