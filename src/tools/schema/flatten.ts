import { isJsonObject, type JsonObject } from '../tool';
import { upgradeKeywords } from './upgrade';
import { resolveRef } from './walk';

/** A few references to one another can spell out millions of branches. */
const MOST_BRANCHES = 1_000;

/**
 * The API refuses `oneOf`, `anyOf` and `allOf` at the root. This offers the properties of all branches together and
 * describes the alternatives in words. Arguments are still checked against the schema as it was.
 */
export function flattenRoot(root: JsonObject): JsonObject {
  let visited = 0;
  const flatten = (node: JsonObject, path: readonly JsonObject[]): JsonObject => {
    const { allOf, anyOf, oneOf, $ref, ...own } = node;
    const branches = (list: unknown) =>
      [list]
        .flat()
        .filter(isJsonObject)
        .filter((branch) => !path.includes(branch) && ++visited <= MOST_BRANCHES)
        // A `$ref` can lead to a place that was not read as a schema, such as `components`.
        .map((branch) => flatten(upgradeKeywords(branch), [...path, branch]));
    const all = [own, ...branches(allOf), ...branches(resolveRef(root, $ref))];
    const choices = [...branches(anyOf), ...branches(oneOf)];
    if (all.length === 1 && choices.length === 0) return own;

    const inEveryChoice = requiredBy(choices[0] ?? {}).filter((key) =>
      choices.every((c) => requiredBy(c).includes(key)),
    );
    const required = [...new Set([...all.flatMap(requiredBy), ...inEveryChoice])];
    const forms = choices.map(
      (choice) => `{${Object.keys(propertiesOf(choice)).join(', ') || requiredBy(choice).join(', ')}}`,
    );
    const description = [own.description, forms.length > 1 && `Give the arguments of one form: ${forms.join(' or ')}.`];
    return {
      ...own,
      ...(description.some(Boolean) && { description: description.filter(Boolean).join(' ') }),
      properties: { ...mergeProperties(choices, 'anyOf'), ...mergeProperties(all, 'allOf') },
      ...(required.length > 0 && { required }),
    };
  };
  return flatten(root, [root]);
}

const requiredBy = (schema: JsonObject) => (schema.required ?? []) as string[];
const propertiesOf = (schema: JsonObject) => (schema.properties ?? {}) as JsonObject;

function mergeProperties(schemas: JsonObject[], combinator: 'anyOf' | 'allOf'): JsonObject {
  const variants = new Map<string, Map<string, unknown>>();
  for (const [key, property] of schemas.flatMap((schema) => Object.entries(propertiesOf(schema)))) {
    variants.set(key, (variants.get(key) ?? new Map<string, unknown>()).set(JSON.stringify(property), property));
  }
  return Object.fromEntries(
    [...variants].map(([key, distinct]) => {
      const list = [...distinct.values()];
      return [key, list.length === 1 ? list[0] : { [combinator]: list }];
    }),
  );
}
