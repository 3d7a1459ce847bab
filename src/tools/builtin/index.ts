import type { Catalogue } from '../catalogue';
import type { ToolSource } from '../tool';
import type { Workers } from '../workers/workers';
import { calculate } from './calculate';
import { currentDate } from './current-date';
import { readResult } from './read-result';
import { runScript } from './run-script';
import { searchTools } from './search-tools';

/** The built-ins that need nothing from the editor. */
export function coreTools(catalogue: Catalogue, workers: Workers): ToolSource {
  const tools = [searchTools(catalogue), currentDate, calculate, readResult(workers), runScript(workers)];
  return { tools: () => tools };
}
