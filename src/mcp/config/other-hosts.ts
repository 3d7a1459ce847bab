import { join } from 'node:path';
import type { ServerEntry } from '../config';
import type { TimeUnit } from './listing';

/** A file in which another host keeps servers or rules. */
export interface HostFile {
  host: string;
  path: string;
  /** A workspace's file is not the user's word, so what comes from it stays in the workspace. */
  scope: ServerEntry['scope'];
  unit: TimeUnit;
}

export interface Machine {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  home: string;
  /** The open folder, if it is trusted. */
  folder?: string;
  /** The running editor's own `User` folder, which a fork or a portable copy keeps elsewhere. */
  editorFolder?: string;
}

export function hostFiles({ platform, env, home, folder, editorFolder }: Machine): HostFile[] {
  const settings =
    platform === 'darwin'
      ? join(home, 'Library', 'Application Support')
      : ((platform === 'win32' ? env.APPDATA : env.XDG_CONFIG_HOME) ?? join(home, '.config'));
  const editors = new Set([join(settings, 'Code', 'User'), ...(editorFolder ? [editorFolder] : [])]);
  const inEditors = (path: string) => [...editors].map((editor) => join(editor, path));
  const files = (host: string, unit: TimeUnit, user: (string | undefined)[], workspace: string[] = []) => [
    ...user.flatMap((path) => (path ? { host, unit, path, scope: 'user' as const } : [])),
    ...workspace.flatMap((path) =>
      folder ? { host, unit, path: join(folder, path), scope: 'workspace' as const } : [],
    ),
  ];
  const claude = env.CLAUDE_CONFIG_DIR;
  return [
    ...files('Claude Desktop', 'milliseconds', [join(settings, 'Claude', 'claude_desktop_config.json')]),
    ...files(
      'Claude Code',
      'milliseconds',
      [join(claude ?? home, '.claude.json'), join(claude ?? join(home, '.claude'), 'settings.json')],
      ['.claude/settings.json', '.claude/settings.local.json'],
    ),
    ...files('Cursor', 'milliseconds', [join(home, '.cursor', 'mcp.json')], ['.cursor/mcp.json']),
    ...files('Cline', 'seconds', [
      env.CLINE_MCP_SETTINGS_PATH,
      join(home, '.cline', 'data', 'settings', 'cline_mcp_settings.json'),
      join(home, '.cline', 'mcp.json'),
      ...inEditors('globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json'),
    ]),
    ...files('Roo Code', 'seconds', inEditors('globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json'), [
      '.roo/mcp.json',
    ]),
    ...files('Windsurf', 'milliseconds', [join(home, '.codeium', 'windsurf', 'mcp_config.json')]),
    ...files('Gemini CLI', 'milliseconds', [join(home, '.gemini', 'settings.json')], ['.gemini/settings.json']),
    ...files('Codex', 'seconds', [join(env.CODEX_HOME ?? join(home, '.codex'), 'config.toml')], ['.codex/config.toml']),
    ...files('VS Code', 'milliseconds', [
      ...inEditors('mcp.json'),
      join(env.COPILOT_HOME ?? join(home, '.copilot'), 'mcp-config.json'),
    ]),
  ];
}
