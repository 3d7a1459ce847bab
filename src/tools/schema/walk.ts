import { unescape } from 'node:querystring';
import { isJsonObject, type JsonObject } from '../tool';

/** Keywords by how they hold subschemas. */
export const ONE_SCHEMA = new Set([
  'items',
  'contains',
  'additionalProperties',
  'propertyNames',
  'unevaluatedItems',
  'unevaluatedProperties',
  'not',
  'if',
  'then',
  'else',
  'contentSchema',
]);
export const SCHEMA_LIST = new Set(['allOf', 'anyOf', 'oneOf', 'prefixItems']);
export const SCHEMA_MAP = new Set(['properties', 'patternProperties', 'dependentSchemas', '$defs', 'definitions']);

export function mapValues(object: JsonObject, change: (value: unknown, key: string) => unknown): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

/** A copy of `schema` with `change` applied to it and then to each subschema of the outcome. */
export function mapSchema(schema: JsonObject, change: (node: JsonObject) => JsonObject): JsonObject {
  const descend = (child: unknown) => (isJsonObject(child) ? mapSchema(child, change) : child);
  return mapValues(change(schema), (value, keyword) => {
    if (ONE_SCHEMA.has(keyword)) return descend(value);
    if (SCHEMA_LIST.has(keyword) && Array.isArray(value)) return value.map(descend);
    if (SCHEMA_MAP.has(keyword) && isJsonObject(value)) return mapValues(value, descend);
    return value;
  });
}

/** What a local `$ref` such as `#/$defs/Page` points to. */
export function resolveRef(root: JsonObject, ref: unknown): unknown {
  if (typeof ref !== 'string' || !/^#(\/|$)/.test(ref)) return undefined;
  return refPath(ref).reduce<unknown>(
    (node, step) =>
      node && typeof node === 'object' && Object.hasOwn(node, step) ? Reflect.get(node, step) : undefined,
    root,
  );
}

export function refPath(ref: string): string[] {
  return ref
    .split('/')
    .slice(1)
    .map((step) => unescape(step).replaceAll('~1', '/').replaceAll('~0', '~'));
}

export function withoutDanglingRefs(root: JsonObject): JsonObject {
  return mapSchema(root, (node) => {
    const { $ref, ...rest } = node;
    return isJsonObject(resolveRef(root, $ref)) ? node : rest;
  });
}
