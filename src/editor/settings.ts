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

type Values = Partial<Record<`${'default' | 'global' | 'workspace' | 'workspaceFolder'}Value`, unknown>>;

/** The editor takes a quarter of a millisecond to answer, and each step of a turn reads dozens of settings. */
const inspected = new Map<string, Values>();

/** Call it before anything else listens for changes, which would otherwise read the old values. */
export function followSettings(): vscode.Disposable {
  return vscode.workspace.onDidChangeConfiguration(() => inspected.clear());
}

export function valuesOf(key: string, folder?: vscode.WorkspaceFolder): Values {
  const place = `${key} ${folder?.uri.toString()}`;
  if (!inspected.has(place)) inspected.set(place, { ...configuration(folder).inspect(key) });
  return inspected.get(place)!;
}

/** The user's own value or the default. A workspace has no say. */
export function userSetting<T>(key: string): T {
  const { globalValue, defaultValue } = valuesOf(key);
  return (typeof globalValue === typeof defaultValue && globalValue !== null ? globalValue : defaultValue) as T;
}

export async function saveSetting(key: string, value: unknown): Promise<void> {
  await configuration().update(key, value, vscode.ConfigurationTarget.Global);
}

/** Each scope's value by itself, narrowest last. VS Code's merged value would blend a workspace's into the user's. */
export function scopedSetting(key: string): Scoped[] {
  const { workspaceFolders: folders = [], workspaceFile, isTrusted } = vscode.workspace;
  const first = folders[0]?.uri.fsPath ?? homedir();
  const { globalValue, workspaceValue } = valuesOf(key);
  const scopes: Scoped[] = [
    // Launchers such as npx prefer programs in the current folder, so an untrusted one must not be it.
    { scope: 'user', folder: isTrusted ? first : homedir(), value: globalValue },
    { scope: 'workspace', folder: first, value: workspaceValue },
    ...(workspaceFile ? folders : []).map((folder) => ({
      scope: 'workspace' as const,
      folder: folder.uri.fsPath,
      value: valuesOf(key, folder).workspaceFolderValue,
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
    model: model(),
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

function model(): string {
  const { workspaceValue, globalValue, defaultValue } = valuesOf('model');
  const own = vscode.workspace.isTrusted ? [workspaceValue, globalValue] : [globalValue];
  return [...own, defaultValue].map((id) => (typeof id === 'string' ? id.trim() : '')).find(Boolean)!;
}

/** A workspace can lower a limit, never raise it. */
function limit(key: string): number {
  const values = [userSetting<number>(key), ...scopedSetting(key).map(({ value }) => Number(value))];
  return values[0]! > 0 ? Math.min(...values.filter((value) => value > 0)) : (valuesOf(key).defaultValue as number);
}
