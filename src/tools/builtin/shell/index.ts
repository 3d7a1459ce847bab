import type { ToolSource } from '../../tool';
import { backgroundJobTool } from './background-job';
import { bashTool } from './bash';
import type { Shells } from './shell';

export function shellTools(shells: Shells): ToolSource {
  const tools = [bashTool(shells), backgroundJobTool(shells)];
  return { tools: () => tools };
}
