import { digest } from '../storage/digest';
import { count } from '../text/count';
import { catalogueName } from './names';
import { InputSchema } from './schema/input-schema';
import type { Tool, ToolDefinition } from './tool';

const LARGEST_DEFINITION = 200_000;
const DEEPEST_SCHEMA = 100;

/** A tool in the catalogue. Most are never used, so what takes time is worked out on demand. */
export class Entry {
  readonly name: string;
  /** Why the model cannot be given this tool. */
  problem: string | undefined;
  /** About how many characters its definition has. */
  readonly size: number = 0;
  #schema?: InputSchema;
  #fingerprint?: string;

  constructor(readonly tool: Tool) {
    this.name = catalogueName(tool);
    this.problem = findProblem(tool);
    if (!this.problem) this.size = this.name.length + tool.description.length + JSON.stringify(tool.inputSchema).length;
    if (this.size > LARGEST_DEFINITION)
      this.problem = `Its definition is over ${count(LARGEST_DEFINITION, 'character')} long.`;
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

function findProblem({ inputSchema }: Tool): string | undefined {
  const { type = 'object' } = inputSchema;
  if (![type].flat().includes('object')) return `Its input schema has type ${JSON.stringify(type)}, not "object".`;
  if (isDeeperThan(inputSchema, DEEPEST_SCHEMA))
    return `Its input schema is nested over ${DEEPEST_SCHEMA} levels deep.`;

  return undefined;
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => isDeeperThan(child, levels - 1));
}
