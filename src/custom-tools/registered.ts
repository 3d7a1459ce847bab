import * as z from 'zod/mini';
import { isJsonObject, textResult, type JsonObject, type RunContext, type Tool, type ToolResult } from '../tools/tool';
import { DEFINITION, readShape, toDefinition, type WrittenDefinition } from './definition';
import { asText } from './template';

/** What another extension gives to `registerTool`. */
export interface ExtensionTool extends WrittenDefinition {
  /** Returns text, `{ content, isError }` or any JSON value. What it throws is told to Claude as a failure. */
  run(input: JsonObject, context: Pick<RunContext, 'signal' | 'progress'>): unknown;
}

const SHAPE = { ...DEFINITION, run: z.custom((value) => typeof value === 'function') };

const RESULT = z.object({
  content: z.array(
    z.union([
      z.object({ type: z.literal('text'), text: z.string() }),
      z.object({ type: z.enum(['image', 'document']), data: z.instanceof(Uint8Array) }),
    ]),
  ),
  isError: z.optional(z.boolean()),
});

/** Throws, with the reason, for a tool that Claude could not be given. */
export function fromExtension(given: ExtensionTool): Tool {
  // Only the keys that we know: the tool may be an instance of a class, with fields of its own.
  const fields = Object.keys(SHAPE).map((key) => [key, isJsonObject(given) ? given[key] : undefined]);
  const definition = toDefinition(readShape(Object.fromEntries(fields), SHAPE, { run: 'a function' }));
  return {
    ...structuredClone(definition),
    provider: { scope: 'extension', id: `extension:${definition.name}` },
    prepare: (input) => ({
      effects: [{ kind: 'call-out' }],
      run: async ({ signal, progress }) =>
        toResult(await given.run(structuredClone(input), { signal, progress: (text) => progress(asText(text ?? '')) })),
    }),
  };
}

function toResult(value: unknown): ToolResult {
  return RESULT.safeParse(value).data ?? textResult(asText(value ?? ''));
}
