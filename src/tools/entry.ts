import { digest } from '../storage/digest';
import { count, estimateTokens } from '../text/count';
import { catalogueName } from './names';
import { InputSchema } from './schema/input-schema';
import type { JsonObject, Tool, ToolDefinition } from './tool';

const LARGEST_DEFINITION = 200_000;
const DEEPEST_SCHEMA = 100;

/** A tool in the catalogue. Most are never used, so what takes time is worked out on demand. */
export class Entry {
  readonly name: string;
  /** Why the model cannot be given this tool. */
  problem: string | undefined;
  /** About how many characters its definition has. */
  readonly size: number;
  #schema?: InputSchema;
  #fingerprint?: string;

  constructor(readonly tool: Tool) {
    this.name = catalogueName(tool);
    this.size = this.name.length + tool.description.length + jsonLength(tool.inputSchema, DEEPEST_SCHEMA);
    this.problem = findProblem(tool, this.size);
  }

  get schema(): InputSchema {
    return (this.#schema ??= new InputSchema(this.tool.inputSchema));
  }

  get definition(): ToolDefinition {
    return {
      name: this.name,
      description: this.tool.description.toWellFormed(),
      input_schema: this.schema.forModel,
      ...this.tool.apiOptions,
    };
  }

  /** Changes whenever something that the user's approval rested on does. */
  get fingerprint(): string {
    const { provider, description, inputSchema, readOnlyHint } = this.tool;
    return (this.#fingerprint ??= digest([provider.id, description, inputSchema, readOnlyHint]));
  }
}

/** About how many tokens these definitions take. */
export function tokensOf(entries: readonly Entry[]): number {
  return estimateTokens({ length: entries.reduce((sum, { size }) => sum + size, 0) });
}

function findProblem({ inputSchema: { type = 'object' } }: Tool, size: number): string | undefined {
  if (![type].flat().includes('object')) return `Its input schema has type ${JSON.stringify(type)}, not "object".`;
  if (size === Infinity) return `Its input schema is nested over ${DEEPEST_SCHEMA} levels deep.`;
  if (size > LARGEST_DEFINITION) return `Its definition is over ${count(LARGEST_DEFINITION, 'character')} long.`;
  return undefined;
}

/** About how long `value` is as JSON, or Infinity if it is deeper than `levels`. This runs for every tool, so it builds nothing. */
function jsonLength(value: unknown, levels: number): number {
  if (typeof value === 'string') return value.length + '""'.length;
  if (typeof value !== 'object' || value === null) return String(value).length;
  if (levels === 0) return Infinity;
  let length = '{}'.length;
  for (const key in value) {
    const label = Array.isArray(value) ? ','.length : key.length + '"":,'.length;
    length += label + jsonLength((value as JsonObject)[key], levels - 1);
  }
  return length;
}
