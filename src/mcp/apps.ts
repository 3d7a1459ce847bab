import { isJsonObject, type JsonObject, type ToolView } from '../tools/tool';
import type { ListedTool, Listing } from './listing';

/** Who may call a tool, by its server's word. */
export function audienceOf(tool: ListedTool): 'both' | 'model' | 'app' | 'nobody' {
  const audience = [uiOf(tool).visibility ?? ['model', 'app']].flat();
  if (audience.includes('model')) return audience.includes('app') ? 'both' : 'model';
  return audience.includes('app') ? 'app' : 'nobody';
}

/** The page that a tool names for its results. Early servers use a flat key. */
export function viewOf(tool: ListedTool, resources: Listing['resources'] = []): Omit<ToolView, 'read'> | undefined {
  const uri = uiOf(tool).resourceUri ?? tool._meta?.['ui/resourceUri'];
  if (typeof uri !== 'string' || !uri.startsWith('ui://')) return undefined;
  return { uri, meta: resources.find((resource) => resource.uri === uri)?._meta };
}

function uiOf({ _meta }: ListedTool): JsonObject {
  return isJsonObject(_meta?.ui) ? _meta.ui : {};
}
