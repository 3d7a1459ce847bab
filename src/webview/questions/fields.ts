interface Choice {
  const: unknown;
  title?: string;
}

/** A property of a form's schema, in the subset of JSON Schema that MCP allows there. */
export interface Property {
  /** `lines` is our own: text that may have line breaks. */
  type?: string;
  title?: string;
  description?: string;
  default?: unknown;
  format?: string;
  minLength?: number;
  maxLength?: number;
  minimum?: number;
  maximum?: number;
  minItems?: number;
  maxItems?: number;
  enum?: unknown[];
  enumNames?: string[];
  oneOf?: Choice[];
  anyOf?: Choice[];
  items?: Property;
}

export interface Field extends Property {
  name: string;
  label: string;
  required: boolean;
  choices?: Choice[];
}

export function fieldsOf(schema: { properties?: Record<string, Property>; required?: string[] }): Field[] {
  return Object.entries(schema.properties ?? {}).map(([name, property]) => {
    const { oneOf, anyOf, enum: values, enumNames } = property.items ?? property;
    return {
      ...property,
      name,
      label: property.title ?? name,
      required: schema.required?.includes(name) ?? false,
      choices: oneOf ?? anyOf ?? values?.map((value, i) => ({ const: value, title: enumNames?.[i] })),
    };
  });
}

/** What has been entered in a form of these fields, and why it cannot be sent, if it cannot. */
export function readForm(form: HTMLFormElement, fields: Field[]) {
  const data = new FormData(form);
  const values = fields.map((field, i) => valueOf(field, data.getAll(`field-${i}`) as string[]));
  const given = fields.map(({ name }, i) => [name, values[i]] as const).filter(([, value]) => value !== undefined);
  const problem = fields.map((field, i) => countProblem(field, values[i])).find(Boolean);
  return { values: Object.fromEntries(given), problem };
}

/** A field's value from what was entered, where choices are given by position. Undefined leaves it out. */
function valueOf({ type, format, choices, required }: Field, entered: string[]): unknown {
  const [first] = entered;
  const chosen = (position: string) => choices?.[Number(position)]?.const;
  if (type === 'boolean') return first !== undefined;
  if (type === 'array') return entered.length > 0 || required ? entered.map(chosen) : undefined;
  if (!first) return undefined;
  if (choices) return chosen(first);
  if (type === 'number' || type === 'integer') return Number(first);
  return format === 'date-time' ? new Date(first).toISOString() : first;
}

/** The one rule that the browser cannot check by itself. */
function countProblem({ label, minItems = 0, maxItems = Infinity }: Field, value: unknown): string | undefined {
  if (!Array.isArray(value)) return undefined;
  if (value.length < minItems) return `${label}: choose at least ${minItems}.`;
  return value.length > maxItems ? `${label}: choose at most ${maxItems}.` : undefined;
}

/** A default as its input takes it. A date and time is shown in the user's zone. */
export function initialText({ default: value, format }: Field): string {
  if (typeof value !== 'string' && typeof value !== 'number') return '';
  if (format !== 'date-time') return String(value);
  return new Date(value).toLocaleString('sv').replace(' ', 'T');
}
