import { CfWorkerJsonSchemaValidator } from '@modelcontextprotocol/client/validators/cf-worker';
import { withinASecond } from '../../waiting/time-limit';
import { propertyName } from '../names';
import { isJsonObject, type JsonObject, type ToolDefinition } from '../tool';
import { flattenRoot } from './flatten';
import { withoutDeadWeight } from './prune';
import { upgradeSchema } from './upgrade';
import { mapSchema, withoutDanglingRefs } from './walk';

const validators = new CfWorkerJsonSchemaValidator({ draft: '2020-12', shortcircuit: false });
const TOO_SLOW = { errorMessage: 'Checking them took too long, most likely as a text does not fit its pattern.' };

/** A tool's input schema in two forms: one that the API accepts, and the tool's own, to check arguments against. */
export class InputSchema {
  readonly forModel: ToolDefinition['input_schema'];
  readonly #own: JsonObject;
  readonly #ownKeys = new Map<string, string>();
  #check?: ReturnType<typeof checkerFor>;

  constructor(schema: JsonObject) {
    this.#own = upgradeSchema(schema);
    const renamed = mapSchema(flattenRoot(this.#own), (node) => this.#withLegalKeys(node));
    this.forModel = { ...withoutDeadWeight(withoutDanglingRefs(renamed)), type: 'object' };
  }

  /** The model's arguments under the tool's own property names. */
  restoreKeys<T>(value: T): T {
    if (this.#ownKeys.size === 0) return value;
    if (Array.isArray(value)) return value.map((item: unknown) => this.restoreKeys(item)) as T;
    if (!isJsonObject(value)) return value;
    const entries = Object.entries(value).map(([key, item]) => [this.#ownKeys.get(key) ?? key, this.restoreKeys(item)]);
    return Object.fromEntries(entries) as T;
  }

  /** Why `input` does not fit, if it does not. */
  problemWith(input: JsonObject): string | undefined {
    this.#check ??= checkerFor(this.#own);
    return this.#check(JSON.parse(JSON.stringify(input), withoutPrototype));
  }

  #withLegalKeys(node: JsonObject): JsonObject {
    const legal = (key: string) => {
      const name = propertyName(key);
      if (name !== key) this.#ownKeys.set(name, key);
      return name;
    };
    const { properties, required } = node as { properties?: JsonObject; required?: string[] };
    return {
      ...node,
      ...(properties && { properties: Object.fromEntries(Object.entries(properties).map(([k, v]) => [legal(k), v])) }),
      ...(required && { required: required.map(legal) }),
    };
  }
}

function checkerFor(schema: JsonObject): (input: unknown) => string | undefined {
  // `format` only annotates in 2020-12, and this validator would refuse a localhost URL for it.
  const validate = validators.getValidator(mapSchema(schema, ({ format: _, ...node }) => node));
  // The time limit costs a thread, so only a schema that can run away gets one.
  if (!/"(pattern|patternProperties|\$ref)":[{"]/.test(JSON.stringify(schema)))
    return (input) => validate(input).errorMessage;
  return (input) => (withinASecond(() => validate(input)) ?? TOO_SLOW).errorMessage;
}

/** The validator would take an inherited `constructor` or `toString` for an argument. */
function withoutPrototype(_key: string, value: unknown): unknown {
  return isJsonObject(value) ? Object.setPrototypeOf(value, null) : value;
}
