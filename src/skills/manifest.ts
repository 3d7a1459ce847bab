import { clip } from '../text/clip';
import { isJsonObject, type JsonObject } from '../tools/tool';

const FRONT_MATTER = /^\s*---[ \t]*(?<yaml>|\n.*?)\n---[ \t]*(?=\n|$)(?<body>.*)/s;
/** A top-level value without quotes, and the indented lines that carry it on. */
const PLAIN_FIELD = /^([\w-]+):[ \t]+([^\s"'|>#].*(?:\n[ \t]+\S.*)*)/gm;
const NAME = /^(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*$/;
const LONGEST_DESCRIPTION = 1_024;

/** What a SKILL.md says. */
export interface Manifest {
  name: string;
  description: string;
  body: string;
  /** What it needs of its surroundings. */
  compatibility?: string;
  /** Whether Claude may load it unasked. */
  forModel: boolean;
  /** Whether the composer offers it. */
  forUser: boolean;
  /** Departures from the spec that it loads in spite of. */
  warnings: string[];
}

/** Throws, with the reason, only where there is nothing to go on. */
export async function parseManifest(text: string, folderName: string): Promise<Manifest> {
  const parts = FRONT_MATTER.exec(text.replace(/\r\n?/g, '\n'))?.groups;
  if (!parts) throw new Error('It does not start with YAML front matter between two lines of ---.');
  const warnings: string[] = [];
  // Text pasted from a web page has no-break spaces.
  const fields = await parseFields(parts.yaml!.replaceAll('\u00A0', ' '), warnings);
  const field = (key: string) => (typeof fields[key] === 'string' ? fields[key].replace(/\s+/g, ' ').trim() : '');

  const description = field('description');
  if (!description) throw new Error('Its front matter needs a description, as text.');
  if (description.length > LONGEST_DESCRIPTION) warnings.push('Its description is cut at 1,024 characters.');

  const name = [field('name'), slug(folderName), slug(field('name'))].find((candidate) => NAME.test(candidate));
  if (!name) throw new Error('It needs a name of 1 to 64 lower-case letters, digits and single hyphens.');
  if (name !== field('name')) warnings.push(`Its name is missing or not valid, so it goes by ${name}.`);
  else if (name !== folderName) warnings.push("Its name differs from its folder's.");

  return {
    name,
    description: clip(description, LONGEST_DESCRIPTION),
    body: parts.body!.trim(),
    compatibility: field('compatibility') || undefined,
    forModel: field('disable-model-invocation').toLowerCase() !== 'true',
    forUser: field('user-invocable').toLowerCase() !== 'false',
    warnings,
  };
}

async function parseFields(yaml: string, warnings: string[]): Promise<JsonObject> {
  const { parseDocument } = await import('yaml');
  // Every value is text, so that a skill may be called 007.
  const parse = (source: string) => parseDocument(source, { schema: 'failsafe', logLevel: 'error' });
  let document = parse(yaml);
  const [error] = document.errors;
  if (error) {
    document = parse(yaml.replace(PLAIN_FIELD, (_, key: string, value: string) => `${key}: ${JSON.stringify(value)}`));
    const cause = error.message.split(/:?\n/)[0];
    if (document.errors.length > 0) throw new Error(`Its front matter is not valid YAML. ${cause}.`);
    warnings.push('Its front matter is valid YAML only with quotes around its values.');
  }
  const fields: unknown = document.toJS();
  return isJsonObject(fields) ? fields : {};
}

function slug(text: string): string {
  const words = text.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return words.join('-');
}
