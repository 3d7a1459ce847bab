import type { Prompt, Resource, ResourceTemplateType, Tool } from '@modelcontextprotocol/client';

export type ListedTool = Tool;
export type Era = 'legacy' | 'modern';

/** All that is known of a server without running it. */
export interface Listing {
  era: Era;
  instructions?: string;
  /** It can be asked for resources, even if it lists none. */
  hasResources: boolean;
  tools: ListedTool[];
  resources: Resource[];
  templates: ResourceTemplateType[];
  prompts: Prompt[];
}
