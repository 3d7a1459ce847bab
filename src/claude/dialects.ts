import type { BetaToolUnion, BetaToolUseBlock } from '@anthropic-ai/sdk/resources/beta/messages';
import type { CallResult, SegmentOptions } from '../conversation/events';
import { isJsonObject, type ToolDefinition } from '../tools/tool';

/** How tools that are found later get to the model, and how it calls them. */
export interface Dialect {
  /** For the system prompt. */
  readonly guidance: string;
  /** The `tools` that a segment starts with. */
  start(definitions: ToolDefinition[], options: SegmentOptions): BetaToolUnion[];
  /** What a request adds to `tools` for definitions loaded since. */
  append(found: ToolDefinition[]): BetaToolUnion[];
  /** A result that loads definitions, and a note for any text that cannot be part of it. */
  deliver(found: ToolDefinition[], text: string): { content: CallResult['content']; note?: string };
  /** The tool that a `tool_use` block is really for. */
  target(block: BetaToolUseBlock): { name: string; input: unknown };
}

function inFull({ type, ...definition }: ToolDefinition): BetaToolUnion {
  return type ? ({ type, name: definition.name } as BetaToolUnion) : definition;
}

function inBasicForm({ name, description, input_schema, input_examples: examples }: ToolDefinition) {
  return {
    name,
    description: examples ? `${description}\nExamples: ${JSON.stringify(examples)}` : description,
    input_schema,
  };
}

const claude: Dialect = {
  guidance: 'Once it is loaded, call it like any other tool.',
  start: (definitions, { computer }) =>
    definitions.map((definition) =>
      definition.name === 'computer' && computer === 'toolset'
        ? { type: 'computer_toolset_20260801' }
        : inFull(definition),
    ),
  append: (found) =>
    found.map((definition) => ({ ...inFull(definition), cache_control: undefined, defer_loading: true })),
  deliver: (found, text) => ({
    content: found.map(({ name }) => ({ type: 'tool_reference', tool_name: name })),
    note: text,
  }),
  // A toolset is one tool here, and its member is that tool's `action`.
  target: ({ name, input, toolset_name: toolset }) =>
    toolset ? { name: toolset, input: { action: name, ...(input as object) } } : { name, input },
};

const CALL_TOOL = {
  name: 'call_tool',
  description: 'Calls a tool whose definition search_tools gave you.',
  input_schema: {
    type: 'object',
    properties: { name: { type: 'string' }, arguments: { type: 'object' } },
    required: ['name', 'arguments'],
  },
} satisfies ToolDefinition;

const plain: Dialect = {
  guidance: 'Then run it with call_tool.',
  start: (definitions, { search }) => [...definitions.map(inBasicForm), ...(search === 'local' ? [CALL_TOOL] : [])],
  append: () => [],
  deliver: (found, text) => {
    const lines = [
      'Run these with call_tool:',
      ...found.map((definition) => JSON.stringify(inBasicForm(definition))),
      text,
    ];
    return { content: [{ type: 'text', text: lines.join('\n').trim() }] };
  },
  target: ({ name, input }) => {
    const wrapped = name === CALL_TOOL.name && isJsonObject(input);
    return wrapped
      ? { name: typeof input.name === 'string' ? input.name : '', input: input.arguments }
      : { name, input };
  },
};

export function dialectOf({ dialect }: SegmentOptions): Dialect {
  return dialect === 'claude' ? claude : plain;
}
