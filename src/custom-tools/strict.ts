import { mapSchema, resolveRef } from '../tools/schema/walk';
import { isJsonObject, type JsonObject } from '../tools/tool';

const UNSUPPORTED = /^((exclusiveM|m)(in|ax)imum|multipleOf|(min|max)Length|maxItems|nullable)$/;
/** For all the strict tools of one request together. */
const LIMITS = { tools: 20, optional: 24, unions: 16 };

export const PAST_STRICT_LIMITS = `The API takes ${LIMITS.tools} strict tools, with ${LIMITS.optional} optional and ${LIMITS.unions} union-typed parameters among them. Its arguments are still checked before it runs.`;

/** What the API's strict mode would refuse in a schema. */
export function obstacleToStrict(schema: JsonObject): string | undefined {
  for (const node of nodesOf(schema)) {
    const keyword = Object.keys(node).find((key) => UNSUPPORTED.test(key));
    if (keyword) return `cannot use "${keyword}"`;
    if ([node.type].flat().includes('object') && node.additionalProperties !== false)
      return 'needs "additionalProperties": false on every object';
    if (Number(node.minItems) > 1) return 'cannot have "minItems" above 1';
    if (typeof node.pattern === 'string' && /\(\?<?[=!]/.test(node.pattern)) return 'cannot look around in a "pattern"';
  }
  return refersToItself(schema, schema, []) ? 'cannot be recursive' : undefined;
}

/** Returns a function that says of each schema in turn whether a request still has room for it as strict. */
export function strictBudget(): (schema: JsonObject) => boolean {
  let left = LIMITS;
  return (schema) => {
    const nodes = nodesOf(schema);
    const after = {
      tools: left.tools - 1,
      optional: left.optional - nodes.flatMap(optionalIn).length,
      unions: left.unions - nodes.filter(({ anyOf, type }) => anyOf ?? Array.isArray(type)).length,
    };
    const fits = Object.values(after).every((room) => room >= 0);
    if (fits) left = after;
    return fits;
  };
}

function optionalIn({ properties = {}, required = [] }: JsonObject): string[] {
  return Object.keys(properties as JsonObject).filter((key) => !(required as string[]).includes(key));
}

function nodesOf(schema: JsonObject): JsonObject[] {
  const nodes: JsonObject[] = [];
  mapSchema(schema, (node) => (nodes.push(node), node));
  return nodes;
}

function refersToItself(root: JsonObject, schema: JsonObject, trail: unknown[]): boolean {
  return nodesOf(schema).some(({ $ref }) => {
    const target = resolveRef(root, $ref);
    return isJsonObject(target) && (trail.includes($ref) || refersToItself(root, target, [...trail, $ref]));
  });
}
