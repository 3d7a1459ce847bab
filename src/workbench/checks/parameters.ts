import { words } from '../../search/words';
import { clip } from '../../text/clip';
import { InputSchema } from '../../tools/schema/input-schema';
import { resolveRef } from '../../tools/schema/walk';
import { isJsonObject, type JsonObject } from '../../tools/tool';
import type { Finding } from './finding';
import { mentions } from './wording';

/** Names that mean the same in every API, so that a description would only repeat them. */
const CONVENTIONAL =
  /^(path|url|name|title|body|text|content|description|q|query|labels|tags|assignees|(in|ex)clude \w+|owner|repo|page|per page|page size|limit|offset|(\w+ )?(cursor|id|number))$/;
const LONGEST_VALUE = 60;

const propertiesOf = ({ properties }: JsonObject) => Object.entries(isJsonObject(properties) ? properties : {});
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The parameters that neither the schema nor the tool's description says anything about. */
export function undocumented(schema: JsonObject, description: string): string[] {
  const explains = (node: unknown, seen: Set<unknown>): boolean => {
    if (!isJsonObject(node) || seen.has(node)) return false;
    seen.add(node);
    const isDescribed = typeof node.description === 'string' && node.description.trim() !== '';
    if (
      isDescribed ||
      node.type === 'boolean' ||
      ['enum', 'const', 'format', 'examples'].some((keyword) => keyword in node)
    )
      return true;
    const branches = [node.anyOf, node.oneOf, node.allOf].flatMap(listOf);
    const parts = [resolveRef(schema, node.$ref), node.items, ...branches, ...propertiesOf(node).map(([, p]) => p)];
    return parts.some((part) => explains(part, seen));
  };
  return propertiesOf(schema)
    .filter(([name, property]) => !CONVENTIONAL.test(words(name).join(' ')) && !explains(property, new Set()))
    .map(([name]) => name)
    .filter((name) => !mentions(description, name));
}

/** Claude copies examples and defaults, and a call with one that does not fit is refused. */
export function misfits(schema: JsonObject): Finding[] {
  const { $schema, $defs, definitions } = schema;
  const wholeCalls = listOf(schema.examples).flatMap((example, i) =>
    misfit(schema, example, `Example ${i + 1} does not fit the schema.`, ['examples', i]),
  );
  const values = propertiesOf(schema).flatMap(([name, property]) => {
    if (!isJsonObject(property)) return [];
    const alone = { $schema, $defs, definitions, properties: { [name]: property } };
    const tryOut = (what: string, value: unknown, ...path: Finding['path']) => {
      const message = `The ${what} ${clip(JSON.stringify(value), LONGEST_VALUE)} does not fit the parameter ${name}.`;
      return misfit(alone, { [name]: value }, message, ['properties', name, ...path]);
    };
    return [
      ...listOf(property.examples).flatMap((example, i) => tryOut('example', example, 'examples', i)),
      // Generators write null for "no default".
      ...((property.default ?? null) === null ? [] : tryOut('default', property.default, 'default')),
    ];
  });
  return [...wholeCalls, ...values];
}

function misfit(schema: JsonObject, input: unknown, message: string, path: Finding['path']): Finding[] {
  const problem = isJsonObject(input) ? problemWith(schema, input) : 'It is not an object.';
  return problem ? [{ check: 'example', message: `${message} ${problem}`, path: ['input_schema', ...path] }] : [];
}

/** The validator's last word is the most exact. It throws where a reference leads outside `schema`, which proves nothing. */
function problemWith(schema: JsonObject, input: JsonObject): string | undefined {
  try {
    const problem = new InputSchema(JSON.parse(JSON.stringify(schema)) as JsonObject).problemWith(input);
    return problem && clip(problem.split(/(?:^|; )#\S*: /).at(-1)!, 200);
  } catch {
    return undefined;
  }
}
