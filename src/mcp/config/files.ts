import { JsonError, parseJsonc, START } from '../../config/jsonc';
import { isJsonObject, type JsonObject } from '../../tools/tool';
import { listServers, SETTING, type Listed, type TimeUnit } from './listing';

/** How a file keeps its servers. */
export interface Layout {
  /** The key that new entries go under. */
  key: string;
  unit: TimeUnit;
}

export const SETTINGS: Layout = { key: SETTING, unit: 'seconds' };

/** The files of a workspace folder that are read as they are. Of entries with one name, the later file's counts. */
export const PROJECT_FILES: Record<string, Layout> = {
  '.vscode/mcp.json': { key: 'servers', unit: 'milliseconds' },
  '.mcp.json': { key: 'mcpServers', unit: 'milliseconds' },
};

export function parseServersFile(text: string): JsonObject {
  const content = parseJsonc(text);
  if (isJsonObject(content)) return content;
  throw new JsonError('The file must hold an object, such as { "mcpServers": {} }.', START, text);
}

/** The entries in a file's text. Of a settings file or a workspace file, only Patchbay's own setting counts. */
export function serversInFile(text: string, layout: Layout): Listed[] {
  const content = parseServersFile(text);
  if (layout !== SETTINGS) return listServers(content, layout.unit);
  return isJsonObject(content.settings)
    ? listServers(content.settings[SETTING], layout.unit, ['settings', SETTING])
    : listServers(content[SETTING], layout.unit, [SETTING]);
}
