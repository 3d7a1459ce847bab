import { isJsonObject, type JsonObject } from '../tool';
import { mapSchema, mapValues, refPath } from './walk';

const DEFINITIONS = ['$defs', 'definitions'];

/** The same schema without what generators leave in it and no reader needs. */
export function withoutDeadWeight(root: JsonObject): JsonObject {
  return mapSchema(withoutUnusedDefinitions(root), withoutFiller);
}

function withoutUnusedDefinitions(root: JsonObject): JsonObject {
  const body = pick(root, (keyword) => !DEFINITIONS.includes(keyword));
  const used = new Map<string, JsonObject>();
  const follow = (node: JsonObject): JsonObject => {
    const [section = '', name = ''] = typeof node.$ref === 'string' ? refPath(node.$ref) : [];
    const definitions = root[section];
    if (!DEFINITIONS.includes(section) || !isJsonObject(definitions)) return node;
    const definition = definitions[name];
    used.set(`${section}/${name}`, isJsonObject(definition) ? definition : {});
    return node;
  };
  mapSchema(body, follow);
  // A Map's iterator also reaches what is added on the way.
  for (const definition of used.values()) mapSchema(definition, follow);

  const sections = DEFINITIONS.map((section) => {
    return [section, pick((root[section] ?? {}) as JsonObject, (name) => used.has(`${section}/${name}`))] as const;
  });
  return { ...body, ...Object.fromEntries(sections.filter(([, kept]) => Object.keys(kept).length > 0)) };
}

function withoutFiller(node: JsonObject): JsonObject {
  const lean = pick(node, (keyword, value) => !isFiller(keyword, value));
  if (!isJsonObject(lean.properties)) return lean;
  const untitled = (property: unknown, key: string) =>
    isJsonObject(property) ? pick(property, (keyword, value) => keyword !== 'title' || !repeats(value, key)) : property;
  return { ...lean, properties: mapValues(lean.properties, untitled) };
}

function isFiller(keyword: string, value: unknown): boolean {
  if (keyword === 'description' || keyword === 'title') return value === '';
  return (keyword === 'minimum' || keyword === 'maximum') && Math.abs(Number(value)) === Number.MAX_SAFE_INTEGER;
}

function repeats(title: unknown, key: string): boolean {
  const plain = (text: string) => text.replace(/[\s_-]/g, '').toLowerCase();
  return plain(String(title)) === plain(key);
}

function pick(object: JsonObject, keep: (key: string, value: unknown) => boolean): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key, value]) => keep(key, value)));
}
