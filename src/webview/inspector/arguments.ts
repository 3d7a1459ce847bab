import type { Property } from '../questions/fields';

/** As much of JSON Schema as decides what a parameter's field looks like. */
interface Schema extends Omit<Property, 'type' | 'anyOf' | 'oneOf' | 'items'> {
  $ref?: string;
  const?: unknown;
  type?: string | string[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  $defs?: Record<string, Schema>;
  definitions?: Record<string, Schema>;
}

type Values = Record<string, unknown>;

/** A tool's schema in the flat subset that a form takes. What that has no field for is typed as JSON. */
export function formSchema(root: Schema) {
  const fields = Object.entries(root.properties ?? {}).map(([name, given]) => {
    const schema = simplest(given, root);
    const field = fieldFor(schema, root);
    const fallback = schema.default === undefined || schema.default === null ? '' : JSON.stringify(schema.default);
    // A default is not filled in, so that an untouched field is left out, as it is from Claude's calls.
    const description = [schema.description, fallback && `Default: ${fallback}`].filter(Boolean).join(' · ');
    const title = field ? name : `${name} (JSON${typeof schema.type === 'string' ? ` ${schema.type}` : ''})`;
    return { name, isJson: !field, property: { ...(field ?? { type: 'lines' }), title, description } };
  });
  return {
    properties: Object.fromEntries(fields.map(({ name, property }) => [name, property])),
    required: root.required,
    typedAsJson: fields.filter(({ isJson }) => isJson).map(({ name }) => name),
  };
}

/** A form's values with its JSON fields parsed. Throws, naming the field, if one is not JSON. */
export function withJsonParsed(values: Values, typedAsJson: string[]): Values {
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [
      name,
      typedAsJson.includes(name) ? parse(name, value as string) : value,
    ]),
  );
}

export function parseArguments(text: string): Values {
  const value = parse('The text', text.trim() || '{}');
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value as Values;
  throw new Error('The arguments must be a JSON object.');
}

function parse(subject: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`${subject} is not valid JSON. ${(error as Error).message}`);
  }
}

/** Follows a reference, and sees through "this or null", which is how generators write "optional". */
function simplest(given: Schema, root: Schema): Schema {
  const resolved = (schema: Schema): Schema => {
    const [, section, name] = /^#\/(\$defs|definitions)\/([^/]+)$/.exec(schema.$ref ?? '') ?? [];
    return { ...root[section as '$defs']?.[name!], ...schema };
  };
  const schema = resolved(given);
  const branches = (schema.anyOf ?? schema.oneOf)?.filter(({ type }) => type !== 'null');
  const only = branches?.length === 1 ? { ...resolved(branches[0]!), ...schema } : schema;
  const types = [only.type].flat().filter((type) => type !== 'null');
  const constants = branches?.every((branch) => branch.const !== undefined) ? branches.map((b) => b.const) : undefined;
  const choices = only.enum ?? constants ?? (only.const === undefined ? undefined : [only.const]);
  return { ...only, type: types.length === 1 ? types[0] : undefined, enum: choices };
}

function fieldFor({ type, enum: choices, items, minimum, maximum }: Schema, root: Schema): Property | undefined {
  if (choices) return { enum: choices, enumNames: choices.map(labelOf) };
  // A checkbox could not leave it out.
  if (type === 'boolean') return { enum: [true, false] };
  if (type === 'string') return { type: 'lines' };
  if (type === 'number' || type === 'integer') return { type, minimum, maximum };
  const members = type === 'array' && items ? simplest(items, root).enum : undefined;
  return members && { type: 'array', items: { enum: members, enumNames: members.map(labelOf) } };
}

const labelOf = (value: unknown) => (typeof value === 'string' && value ? value : JSON.stringify(value));
