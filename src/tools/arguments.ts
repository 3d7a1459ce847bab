import { clip } from '../text/clip';
import type { Entry } from './entry';
import { isJsonObject, ToolError, type JsonObject } from './tool';

/** A call's arguments as the tool will get them, which is also how the user and the rules see them. */
export function readArguments(entry: Entry, raw: unknown): JsonObject {
  const input = entry.schema.restoreKeys(raw ?? {});
  if (!isJsonObject(input)) throw invalid(entry, 'They must be a JSON object.');
  const problem = entry.schema.problemWith(input);
  if (problem) throw invalid(entry, clip(problem, 1_000));
  return input;
}

/** The schema goes along, since a wrong call is most often made without having loaded it. */
function invalid({ name, definition }: Entry, problem: string): ToolError {
  const schema = JSON.stringify(definition.input_schema);
  return new ToolError(
    `Invalid arguments for ${name}, so it was not run. ${problem}\nCall it again to fit this schema: ${schema}`,
  );
}
