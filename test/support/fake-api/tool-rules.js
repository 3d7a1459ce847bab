import { Ajv2020 } from 'ajv/dist/2020.js';
import { demand, demandFields } from './refusal.js';

const ajv = new Ajv2020({ strict: false, validateFormats: false });

const WEB = 'max_uses allowed_domains blocked_domains allowed_callers';
/** Anthropic's own tools: the name that each must have, and its options. */
const OWN_TOOLS = {
  bash_20250124: { name: 'bash' },
  text_editor_20250728: { name: 'str_replace_based_edit_tool', options: 'max_characters' },
  memory_20250818: { name: 'memory' },
  wait_20261101: { name: 'wait', options: 'max_wait_seconds' },
  computer_toolset_20260801: {},
  tool_search_tool_bm25_20251119: { name: 'tool_search_tool_bm25', server: true },
  tool_search_tool_regex_20251119: { name: 'tool_search_tool_regex', server: true },
  web_search_20260318: { name: 'web_search', server: true, options: WEB },
  web_fetch_20260318: { name: 'web_fetch', server: true, options: `${WEB} citations max_content_tokens` },
  code_execution_20250825: { name: 'code_execution', server: true },
  code_execution_20260521: { name: 'code_execution', server: true },
  advisor_20260301: { name: 'advisor', server: true, options: 'model! max_uses', beta: 'advisor-tool-2026-03-01' },
};
const NOT_STRICT =
  /^(minimum|maximum|exclusiveMinimum|exclusiveMaximum|multipleOf|minLength|maxLength|maxItems|nullable)$/;
const HOLDS_NAMED_SCHEMAS = /^(properties|patternProperties|dependentSchemas|\$defs|definitions)$/;
const HOLDS_SCHEMAS =
  /^(items|prefixItems|contains|additionalProperties|unevaluated(Items|Properties)|(any|one|all)Of|not|if|then|else)$/;

export function checkTools({ tools = [], model: id }, context) {
  tools.forEach((tool, i) => {
    if ((tool.type ?? 'custom') === 'custom') checkCustomTool(`tools.${i}.custom`, tool, context);
    else checkOwnTool(`tools.${i}`, tool, id, context);
    demand(!tool.defer_loading || context.model.deferred, `'${id}' does not support defer_loading`);
    demand(
      !(tool.defer_loading && tool.cache_control),
      `Tool '${tool.name}' cannot have both defer_loading=true and cache_control set.`,
    );
  });
  const deferred = tools.filter((tool) => tool.defer_loading).length;
  demand(new Set(tools.map(({ name }) => name)).size === tools.length, 'tools: Tool names must be unique', {
    code: 'tool_name_conflict',
  });
  demand(
    deferred === 0 || deferred < tools.length,
    'At least one tool must have defer_loading=false. All tools cannot be deferred.',
  );
  demand(deferred <= 10_000 && JSON.stringify(tools).length <= 4_000_000, 'Too many tools.', {
    code: 'available_tools_limit_exceeded',
  });

  const types = tools.map(({ type }) => type ?? '');
  demand(
    !(types.includes('code_execution_20250825') && types.some((type) => type.startsWith('web_'))),
    'These web tools need a newer code execution tool.',
  );
  const serverTypes = types.filter((type) => OWN_TOOLS[type]?.server);
  demand(
    !context.counting || serverTypes.length === 0,
    `Server tools are not supported in the count_tokens endpoint: ${serverTypes.join(', ')}.`,
  );

  const strict = tools.filter((tool) => tool.strict).map((tool) => subschemas(tool.input_schema));
  const optional = strict
    .flat()
    .flatMap(({ properties = {}, required = [] }) => Object.keys(properties).filter((key) => !required.includes(key)));
  const unions = strict.flat().filter(({ anyOf, type }) => anyOf || Array.isArray(type));
  demand(strict.length <= 20 && optional.length <= 24 && unions.length <= 16, 'Schema is too complex for compilation.');
}

function checkOwnTool(path, tool, id, { plain, betas, model }) {
  const own = OWN_TOOLS[tool.type];
  demand(
    own && !plain && (!own.beta || betas.includes(own.beta)),
    `'${id}' does not support tool types: ${tool.type}.`,
  );
  demandFields(path, tool, `type! name cache_control defer_loading ${own.options ?? ''}`);
  demand(tool.name === own.name, `${path}.name: Input should be '${own.name}'`);
  demand(
    !(tool.allowed_domains && tool.blocked_domains),
    `${path}: allowed_domains and blocked_domains exclude each other`,
  );
  const direct = tool.allowed_callers?.every((caller) => caller === 'direct');
  demand(
    !tool.type.startsWith('web_') || direct || model.efforts.length > 0,
    `${path}: this model needs allowed_callers ["direct"]`,
  );
}

function checkCustomTool(path, tool, { plain }) {
  const more = plain ? '' : ' defer_loading strict input_examples allowed_callers eager_input_streaming';
  demandFields(path, tool, `name! input_schema! description type cache_control${more}`);
  demand(
    /^[a-zA-Z0-9_-]{1,128}$/.test(tool.name),
    `${path}.name: String should match pattern '^[a-zA-Z0-9_-]{1,128}$'`,
  );
  const { $schema: _, ...schema } = tool.input_schema;
  const at = `${path}.input_schema`;
  demand(schema.type === 'object', `${at}.type: Input should be 'object'`);
  demand(
    !schema.oneOf && !schema.anyOf && !schema.allOf,
    `${at}: input_schema does not support oneOf, allOf, or anyOf at the top level`,
  );
  demand(ajv.validateSchema(schema), `${at}: JSON schema is invalid. It must match JSON Schema draft 2020-12`);
  for (const node of subschemas(schema)) {
    const legalKeys = Object.keys(node.properties ?? {}).every((key) => /^[a-zA-Z0-9_.-]{1,64}$/.test(key));
    demand(legalKeys, `${at}.properties: Property keys should match pattern '^[a-zA-Z0-9_.-]{1,64}$'`);
    const closed = node.type !== 'object' || node.additionalProperties === false;
    const simple =
      !Object.keys(node).some((key) => NOT_STRICT.test(key)) &&
      !(node.minItems > 1) &&
      (node.$ref ?? '#').startsWith('#') &&
      !/\(\?<?[=!]/.test(node.pattern ?? '');
    demand(!tool.strict || (closed && simple), `${at}: this schema is not supported with strict`);
  }
  const fromCode = tool.allowed_callers?.some((caller) => caller !== 'direct');
  demand(!((tool.strict || fromCode) && isCircular(schema, schema, [])), `${at}: Circular $ref detected`);
  for (const example of tool.input_examples ?? []) {
    demand(ajv.validate(schema, example), `${path}.input_examples: an example does not fit the schema`);
  }
}

function subschemas(schema) {
  if (!schema || typeof schema !== 'object') return [];
  const children = Object.entries(schema).flatMap(([keyword, value]) => {
    if (HOLDS_NAMED_SCHEMAS.test(keyword)) return Object.values(value ?? {});
    return HOLDS_SCHEMAS.test(keyword) ? value : [];
  });
  return [schema, ...children.flatMap(subschemas)];
}

function isCircular(root, schema, trail) {
  const target = (ref) =>
    ref
      .split('/')
      .slice(1)
      .reduce((node, step) => node?.[step], root);
  return subschemas(schema).some(
    ({ $ref }) => $ref && (trail.includes($ref) || isCircular(root, target($ref), [...trail, $ref])),
  );
}
