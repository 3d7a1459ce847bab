import type { CallItem } from './items';

export const FILE_TOOL = 'str_replace_based_edit_tool';

const PLAIN_NAMES = new Map([
  ['search_tools', 'Find tools'],
  ['search_files', 'Search'],
  ['run_script', 'Script'],
]);

/** The tool's name, or a plainer one for a built-in whose name was made for the model. */
export function labelOf({ server, tool, input }: Pick<CallItem, 'server' | 'tool' | 'input'>): string {
  if (server) return tool;
  if (tool !== FILE_TOOL) return PLAIN_NAMES.get(tool) ?? tool;
  const { command }: Record<string, unknown> = { ...(input as object) };
  return command === 'view' ? 'Read' : command === 'create' ? 'Create' : 'Edit';
}
