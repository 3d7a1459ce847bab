import { ConfigError } from '../config/error';
import { mapValues } from '../tools/schema/walk';
import { isJsonObject, ToolError, type JsonObject } from '../tools/tool';

/** `$${` is the escape, as it is for variables. */
const PLACEHOLDER = /(?<!\$)\$\{arg:([^{}]*)\}/;
const BRACED = /(\$?\$\{[^{}]+\})/;

/** Text cut at each `${arg:name}`: even parts are the entry's own text, odd parts are names. */
const cut = (text: string) => text.split(PLACEHOLDER);
const isOdd = (_part: string, i: number) => i % 2 === 1;

/** The arguments that the strings of a JSON value name. */
export function argumentsIn(value: unknown): string[] {
  if (typeof value === 'string') return cut(value).filter(isOdd);
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(argumentsIn) : [];
}

/** What stands before a text's first argument. */
export const lead = (text: string) => cut(text)[0]!;

/** The argument that is all of this text. */
export function soleArgument(text: string): string | undefined {
  const [before, name, ...after] = cut(text);
  return before === '' && after.join('') === '' ? name : undefined;
}

/** The properties of a tool's schema. */
export class Parameters {
  readonly #properties: JsonObject;
  readonly #required: unknown[];

  constructor({ properties, required }: JsonObject) {
    this.#properties = isJsonObject(properties) ? properties : {};
    this.#required = Array.isArray(required) ? required : [];
  }

  get names(): string[] {
    return Object.keys(this.#properties);
  }

  isOptional(name: string): boolean {
    return !this.#required.includes(name) && this.#schemaOf(name).default === undefined;
  }

  /** Whether the entry itself spells out this value. */
  lists(name: string, value: unknown): boolean {
    const { enum: choices = [], default: usual } = this.#schemaOf(name);
    return [choices, usual].flat().includes(value);
  }

  /** A call's arguments with their defaults, and without any that the schema does not name. */
  valuesIn(input: JsonObject): JsonObject {
    return mapValues(this.#properties, (_, name) =>
      Object.hasOwn(input, name) ? input[name] : this.#schemaOf(name).default,
    );
  }

  /** Refuses an argument that the schema lacks, and one that is spelled as other programs spell it. */
  check(value: unknown, key: string): void {
    const used = argumentsIn(value);
    const unknown = used.find((name) => !this.names.includes(name));
    if (unknown !== undefined)
      throw new ConfigError(`"${key}" uses \${arg:${unknown}}, which is not a property in "input_schema".`, key);
    const text = JSON.stringify(value);
    const misspelled = this.names.find(
      (name) => !used.includes(name) && [`{${name}}`, `{{ ${name} }}`].some((form) => text.includes(form)),
    );
    if (misspelled) throw new ConfigError(`In "${key}", write the argument as \${arg:${misspelled}}.`, key);
  }

  #schemaOf(name: string): JsonObject {
    const schema = this.#properties[name];
    return isJsonObject(schema) ? schema : {};
  }
}

/** Puts one call's arguments into an entry's texts. Variables are filled in around them, never inside them. */
export class Filling {
  readonly values: JsonObject;

  constructor(
    readonly parameters: Parameters,
    input: JsonObject,
    private readonly expand: (text: string) => string | Promise<string>,
  ) {
    this.values = parameters.valuesIn(input);
  }

  /** Whether the call has every argument that this names. */
  covers(value: unknown): boolean {
    return argumentsIn(value).every((name) => (this.values[name] ?? null) !== null);
  }

  async text(template: string): Promise<string> {
    return argumentsIn(template).length > 0 ? this.piece(template) : this.expand(template);
  }

  /** Only `${…}` counts here, since a bare `$NAME` is a variable only at the start of a whole text. */
  async piece(template: string, encode = (text: string) => text): Promise<string> {
    const parts = template.split(BRACED).map(async (part, i) => {
      if (!isOdd(part, i)) return part;
      const name = soleArgument(part);
      if (name === undefined) return this.expand(part);
      if (!this.covers(part)) throw new ToolError(`This call was not run: it needs "${name}".`);
      return encode(asText(this.values[name]));
    });
    return (await Promise.all(parts)).join('');
  }

  /** Leaves out each text whose argument the call does not have. */
  async texts(templates: Record<string, string> = {}): Promise<Record<string, string>> {
    const covered = Object.entries(templates).filter(([, template]) => this.covers(template));
    return Object.fromEntries(
      await Promise.all(covered.map(async ([key, text]) => [key, await this.text(text)] as const)),
    );
  }

  /** A string that is one argument and nothing else takes that argument's type. */
  async json(template: unknown): Promise<unknown> {
    if (typeof template === 'string') {
      const name = soleArgument(template);
      if (name !== undefined) return this.values[name];
      return this.covers(template) ? this.text(template) : undefined;
    }
    if (typeof template !== 'object' || template === null) return template;
    const entries = Object.entries(template).map(async ([key, item]) => [key, await this.json(item)] as const);
    const present = (await Promise.all(entries)).filter(([, item]) => item !== undefined);
    return Array.isArray(template) ? present.map(([, item]) => item) : Object.fromEntries(present);
  }
}

export function asText(value: unknown): string {
  return (typeof value === 'string' ? value : JSON.stringify(value)).toWellFormed();
}
