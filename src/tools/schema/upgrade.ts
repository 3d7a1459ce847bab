import { isJsonObject, type JsonObject } from '../tool';
import { mapSchema, mapValues, ONE_SCHEMA, SCHEMA_LIST, SCHEMA_MAP, withoutDanglingRefs } from './walk';

/** Valid JSON Schema 2020-12 from whatever a server sent: older forms are rewritten and malformed keywords dropped. */
export function upgradeSchema(schema: JsonObject): JsonObject {
  return withoutDanglingRefs(upgradeKeywords(schema));
}

/** The same for a part of a schema, whose references point outside it. */
export function upgradeKeywords(schema: JsonObject): JsonObject {
  return mapSchema(schema, (node) => wellFormedKeywords(modernForms(node)));
}

const TYPES = new Set(['string', 'number', 'integer', 'boolean', 'object', 'array', 'null']);

function modernForms(original: JsonObject): JsonObject {
  const node = { ...original };
  if (Array.isArray(node.items)) Object.assign(node, { prefixItems: node.items, items: node.additionalItems });
  if (node.exclusiveMinimum === true) Object.assign(node, { exclusiveMinimum: node.minimum, minimum: undefined });
  if (node.exclusiveMaximum === true) Object.assign(node, { exclusiveMaximum: node.maximum, maximum: undefined });
  if (node.nullable === true && node.type !== undefined) node.type = [node.type, 'null'].flat();
  if (Array.isArray(node.type)) node.type = [...new Set(node.type)];

  const properties = Object.entries(isJsonObject(node.properties) ? node.properties : {});
  const flagged = properties.filter(([, value]) => isJsonObject(value) && value.required === true).map(([key]) => key);
  const required = new Set([...(Array.isArray(node.required) ? node.required.filter(isString) : []), ...flagged]);
  node.required = required.size > 0 ? [...required] : undefined;
  return node;
}

function wellFormedKeywords(node: JsonObject): JsonObject {
  const kept = Object.entries(node).filter(([keyword, value]) => value !== undefined && isWellFormed(keyword, value));
  const orAnything = (value: unknown) => (isSchema(value) ? value : {});
  return mapValues(Object.fromEntries(kept), (value, keyword) => {
    if (SCHEMA_LIST.has(keyword)) return (value as unknown[]).map(orAnything);
    return SCHEMA_MAP.has(keyword) ? mapValues(value as JsonObject, orAnything) : value;
  });
}

const isString = (value: unknown) => typeof value === 'string';
const isSchema = (value: unknown) => typeof value === 'boolean' || isJsonObject(value);
const isFilledList = (value: unknown): value is unknown[] => Array.isArray(value) && value.length > 0;
const isNameList = (value: unknown) =>
  Array.isArray(value) && value.every(isString) && new Set(value).size === value.length;

function isPattern(value: unknown): boolean {
  try {
    return isString(value) && Boolean(new RegExp(value, 'u'));
  } catch {
    return false;
  }
}

/** Identifiers and other drafts' leftovers, which say nothing about the arguments. */
const NEEDLESS =
  /^(\$(schema|id|comment|anchor|vocabulary|dynamic\w+|recursive\w+)|id|nullable|additionalItems|dependencies)$/;

const SHAPES: [keywords: RegExp, fits: (value: unknown) => boolean][] = [
  [NEEDLESS, () => false],
  [/^(\$ref|title|description|format|contentEncoding|contentMediaType)$/, isString],
  [/^(minimum|maximum|exclusiveMinimum|exclusiveMaximum)$/, Number.isFinite],
  [/^(min|max)(Length|Items|Properties|Contains)$/, (value) => Number.isInteger(value) && Number(value) >= 0],
  [/^(uniqueItems|deprecated|readOnly|writeOnly)$/, (value) => typeof value === 'boolean'],
  [/^(enum|examples)$/, isFilledList],
  [/^multipleOf$/, (value) => Number.isFinite(value) && Number(value) > 0],
  [/^pattern$/, isPattern],
  [/^patternProperties$/, (value) => isJsonObject(value) && Object.keys(value).every(isPattern)],
  [/^dependentRequired$/, (value) => isJsonObject(value) && Object.values(value).every(isNameList)],
  [/^type$/, (value) => (isFilledList(value) ? value : [value]).every((type) => isString(type) && TYPES.has(type))],
];

function isWellFormed(keyword: string, value: unknown): boolean {
  const shape = SHAPES.find(([keywords]) => keywords.test(keyword));
  if (shape) return shape[1](value);
  if (ONE_SCHEMA.has(keyword)) return isSchema(value);
  if (SCHEMA_LIST.has(keyword)) return isFilledList(value);
  return !SCHEMA_MAP.has(keyword) || isJsonObject(value);
}
