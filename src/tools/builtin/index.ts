import type { Catalogue } from '../catalogue';
import type { ToolSource } from '../tool';
import { calculate } from './calculate';
import { currentDate } from './current-date';
import { searchTools } from './search-tools';

/** The built-ins that need nothing from the editor. */
export function coreTools(catalogue: Catalogue): ToolSource {
  const tools = [searchTools(catalogue), currentDate, calculate];
  return { tools: () => tools };
}
