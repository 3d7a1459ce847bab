import { isDeepStrictEqual } from 'node:util';
import { clip } from '../text/clip';
import type { Entry } from './entry';
import { isJsonObject, ToolError, type JsonObject } from './tool';

/** A call's arguments as the tool will get them, which is also how the user and the rules see them. */
export function readArguments(entry: Entry, raw: unknown): JsonObject {
  const { schema, tool } = entry;
  const given = schema.restoreKeys(decoded(raw ?? {}));
  if (!isJsonObject(given)) throw invalid(entry, 'They must be a JSON object.');
  const problem = schema.problemWith(given);
  const input = problem ? schema.restoreKeys(withStringsDecoded(given, problem)) : given;
  if (problem && (isDeepStrictEqual(input, given) || schema.problemWith(input)))
    throw invalid(entry, clip(problem, 1_000));
  if (tool.provider.scope !== 'builtin' && hasRoundedInteger(input)) {
    throw new ToolError(
      'This call was not run: an integer in it is too large to pass on without rounding. Give it as a string if the tool takes one.',
    );
  }
  return input;
}

/** Models sometimes write a list or an object as a JSON string. Only a string that the schema refuses as such is parsed. */
function withStringsDecoded(input: JsonObject, problem: string): JsonObject {
  const refusedAsString = (key: string) => problem.includes(`#/${encodeURI(key)}: Instance type "string" is invalid`);
  return Object.fromEntries(
    Object.entries(input).map(([key, value]) => [key, refusedAsString(key) ? decoded(value) : value]),
  );
}

function decoded(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

/** A round number such as 6.022e23 was meant as a float. Anything else that large may be an id that has lost digits. */
function hasRoundedInteger(value: unknown): boolean {
  if (typeof value === 'object' && value !== null) return Object.values(value).some(hasRoundedInteger);
  if (typeof value !== 'number' || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return false;
  return Math.abs(value) < 1e21 || Number(value.toPrecision(12)) !== value;
}

/** The schema goes along, since a wrong call is most often made without having loaded it. */
function invalid({ name, definition }: Entry, problem: string): ToolError {
  const schema = JSON.stringify(definition.input_schema);
  return new ToolError(
    `Invalid arguments for ${name}, so it was not run. ${problem}\nCall it again to fit this schema: ${schema}`,
  );
}
