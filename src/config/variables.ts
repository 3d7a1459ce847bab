import { homedir } from 'node:os';
import { basename, resolve, sep } from 'node:path';
import { isJsonObject } from '../tools/tool';
import { readText } from './read-text';
import { holdsOwnKey, looksSecret } from './secrets';

/** An item of `inputs` in `.vscode/mcp.json`. */
export interface InputDefinition {
  id: string;
  description?: string;
  password?: boolean;
  default?: string;
  options?: (string | { label?: string; value: string })[];
}

export interface Reference {
  kind: 'env' | 'input' | 'file' | 'editor';
  name: string;
  fallback?: string;
}

/** Where the values come from. */
export interface VariableScope {
  /** Patchbay's own environment. */
  env: NodeJS.ProcessEnv;
  /** Variables that the entry itself defines, which come first. */
  own?: Record<string, string>;
  /** Where relative paths start. */
  folder: string;
  /** Missing when no trusted folder is open. */
  workspaceFolder: string | undefined;
  input(id: string): Promise<string | undefined>;
  /** Is told each value that may be a secret. */
  remember(secret: string): void;
}

export class VariableError extends Error {
  constructor(
    message: string,
    readonly reference: Reference,
  ) {
    super(message);
  }
}

const BRACED = /(?<escape>\$)?\$\{(?<body>[^{}]+)\}/;
/** `$NAME` and `%NAME%` count only where they cannot be part of a password, a script or a percent-encoded address. */
const BARE = /(?<=^|^Bearer |^--?[\w-]+=)(?:\$(?<unix>[A-Z_][A-Z\d_]*)|%(?<windows>[A-Za-z_]\w{2,})%)(?=$|[/\\:;])/;
const VARIABLE = new RegExp(`${BRACED.source}|${BARE.source}`, 'g');
const BODY = /^(?:(?<kind>\w+):(?!-))?(?<name>.*?)(?::-(?<fallback>.*))?$/s;

const EDITOR_VARIABLES: Record<string, (scope: VariableScope) => string | undefined> = {
  workspaceFolder: ({ workspaceFolder }) => workspaceFolder,
  workspaceRoot: ({ workspaceFolder }) => workspaceFolder,
  CLAUDE_PROJECT_DIR: ({ workspaceFolder }) => workspaceFolder,
  workspaceFolderBasename: ({ workspaceFolder }) => workspaceFolder && basename(workspaceFolder),
  userHome: ({ env }) => homeIn(env),
  pathSeparator: () => sep,
  '/': () => sep,
};

const homeIn = (env: NodeJS.ProcessEnv) => env.USERPROFILE ?? env.HOME ?? homedir();

/** Each variable in the strings of a JSON value, once. */
export function references(value: unknown): Reference[] {
  const found = stringsIn(value).flatMap((text) => [...text.matchAll(VARIABLE)].flatMap((match) => read(match) ?? []));
  return [...new Map(found.map((reference) => [JSON.stringify(reference), reference])).values()];
}

/** The names of the variables of one kind in a JSON value. */
export function namesOf(kind: Reference['kind'], value: unknown): string[] {
  return [...new Set(references(value).flatMap((reference) => (reference.kind === kind ? reference.name : [])))];
}

/** A JSON value with the variables in its strings filled in. What a variable holds is never expanded in turn. */
export async function expand<T>(value: T, scope: VariableScope): Promise<T> {
  if (typeof value === 'string') return (await expandText(value, scope)) as T;
  if (typeof value !== 'object' || value === null) return value;
  const entries: [string, unknown][] = [];
  // One at a time, since `scope.input` may ask the user.
  for (const [key, item] of Object.entries(value)) entries.push([key, await expand(item, scope)]);
  return (Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries)) as T;
}

/** Text with those variables filled in that take no file and no secret. The others stay as they are written. */
export function expandKnown(text: string, scope: VariableScope): string {
  return text.replace(VARIABLE, (...match) => {
    const reference = read({ groups: match.at(-1) as Groups });
    return (reference && (known(reference, scope) || reference.fallback)) ?? match[0];
  });
}

/** A path as an entry gives it, which may be relative or start with `~`. */
export function absolutePath(path: string, { folder, env }: Pick<VariableScope, 'folder' | 'env'>): string {
  return resolve(folder, withHome(path, env));
}

/** Where a path in an entry leads, as far as can be told without a file or a secret. */
export function located(path: string, scope: VariableScope): string {
  return absolutePath(expandKnown(path, scope), scope);
}

export function withHome(path: string, env: NodeJS.ProcessEnv): string {
  return path.replace(/^~(?=$|[/\\])/, () => homeIn(env));
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return Array.isArray(value) || isJsonObject(value) ? Object.values(value).flatMap(stringsIn) : [];
}

type Groups = Record<string, string | undefined>;

function read({ groups }: { groups?: Groups }): Reference | undefined {
  const { escape, body, unix, windows } = groups!;
  if (escape) return undefined;
  if (body === undefined) return { kind: 'env', name: (unix ?? windows)! };
  const { kind, name = '', fallback } = BODY.exec(body)!.groups!;
  if (kind === 'env' || kind === 'input' || kind === 'file') return { kind, name, fallback };
  if (kind) return { kind: 'editor', name: `${kind}:${name}`, fallback };
  return { kind: Object.hasOwn(EDITOR_VARIABLES, name) ? 'editor' : 'env', name, fallback };
}

async function expandText(text: string, scope: VariableScope): Promise<string> {
  const values: string[] = [];
  for (const match of text.matchAll(VARIABLE)) {
    const reference = read(match);
    values.push(reference ? await valueOf(reference, scope) : match[0].slice(1));
  }
  return text.replace(VARIABLE, () => values.shift()!);
}

async function valueOf(reference: Reference, scope: VariableScope): Promise<string> {
  const { kind, name, fallback } = reference;
  const found = await lookUp(reference, scope);
  const value = found || (fallback ?? found);
  if (value === undefined) throw new VariableError(whyMissing(reference), reference);
  if (kind === 'input' || kind === 'editor') return value;
  if (scope.own?.[name] === undefined && holdsOwnKey(value, scope.env)) {
    throw new VariableError(
      `${name} holds Patchbay's own API key, which it gives to no one. Write \${input:key} there, and enter a key for this use.`,
      reference,
    );
  }
  if (kind === 'file' || looksSecret(name, value)) scope.remember(value);
  return value;
}

async function lookUp(reference: Reference, scope: VariableScope): Promise<string | undefined> {
  if (reference.kind === 'input') return scope.input(reference.name);
  if (reference.kind === 'file') return readText(absolutePath(reference.name, scope))?.trim();
  return known(reference, scope);
}

function known({ kind, name }: Reference, scope: VariableScope): string | undefined {
  if (kind === 'editor') return EDITOR_VARIABLES[name]?.(scope);
  return kind === 'env' ? [scope.own?.[name], scope.env[name]].find((value) => typeof value === 'string') : undefined;
}

function whyMissing({ kind, name }: Reference): string {
  if (kind === 'input') return `It needs a value for "${name}", which has not been entered yet.`;
  if (kind === 'file') return `There is no file at ${name}.`;
  if (kind === 'env') {
    return `The variable ${name} is not set. Set it and restart the editor, or write \${input:${name}} to be asked for it.`;
  }
  return name in EDITOR_VARIABLES
    ? `\${${name}} needs an open folder that you trust.`
    : `Patchbay has no variable \${${name}}. To pass that text on as it is, write $\${${name}}.`;
}
