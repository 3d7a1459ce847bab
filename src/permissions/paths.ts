import { readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { globMatcher } from './glob';

const MOST_LINKS = 40;

/** What paths and globs are relative to. */
export interface Places {
  readonly folders: readonly string[];
  readonly home: string;
}

/** Where reading or writing `path` would lead. It need not exist, and may be a link to something that does not. */
export function realPath(path: string, links = 0): string {
  const existing = attempt(() => realpathSync.native(path));
  if (existing !== undefined || dirname(path) === path) return existing ?? path;
  const inRealFolder = join(realPath(dirname(path), links), basename(path));
  const target = links < MOST_LINKS ? attempt(() => readlinkSync(inRealFolder)) : undefined;
  return target === undefined ? inRealFolder : realPath(under(dirname(inRealFolder), target), links + 1);
}

/** Unlike `resolve`, it leaves `..` for the file system, where `link/..` is not the folder that holds the link. */
export function under(folder: string, path: string): string {
  return isAbsolute(path) ? path : `${folder}${sep}${path}`;
}

export function withHome(path: string, home: string): string {
  return path.replace(/^~(?=[\\/]|$)/, () => home);
}

/** The way from `folder` down to `path` with forward slashes, or undefined if it lies elsewhere. */
export function within(folder: string, path: string): string | undefined {
  const steps = relative(folder, path).split(sep);
  return steps[0] === '..' || isAbsolute(steps.join(sep)) ? undefined : steps.join('/');
}

export function isInAny(folders: readonly string[], real: string): boolean {
  return folders.some((folder) => within(realPath(folder), real) !== undefined);
}

/** A glob as the user wrote it. It throws for one that would quietly match nothing. */
export function readGlob(written: string): string {
  const trimmed = written.replace(/^\s+|(?<!\\)\s+$/g, '');
  if (trimmed.startsWith('!')) throw new Error('A glob cannot be negated. Use a rule in another list.');
  // Brackets are part of a name, as in app/(shop)/, unless the glob has a form such as @(a|b).
  const glob = /(?<!\\)[?*+@!]\(/.test(trimmed)
    ? trimmed
    : trimmed.replace(/\\.|([()])/gs, (all, bracket) => (bracket ? `\\${all}` : all));
  globMatcher(glob, { strictBrackets: true, debug: true });
  return glob;
}

/** For allow rules. A link inside the workspace does not extend a relative glob to where it leads. */
export function globAllows(glob: string, real: string, { folders, home }: Places): boolean {
  const { base, rest } = split(glob, home);
  const roots = isAbsolute(base)
    ? [rest ? realPath(base) : base]
    : folders.map((folder) => join(realPath(folder), base));
  return roots.some((root) => matchesBelow(within(root, real), rest, false));
}

/** For ask and deny rules, which take the widest reading: any case, any depth for a bare name, a folder's content. */
export function globRestricts(glob: string, path: string, { folders, home }: Places): boolean {
  if (/^(\*\*\/|[^/\\~][^/\\]*\/?$)/.test(glob) && !glob.startsWith('..')) {
    const name = glob.replace(/\/$/, '');
    if (matchesBelow(path.split(sep).filter(Boolean).join('/'), `**/${name}`, true)) return true;
  }
  const { base, rest } = split(glob, home);
  const roots = isAbsolute(base) ? [base] : folders.map((folder) => resolve(folder, base));
  return roots
    .flatMap((root) => [root, realPath(root)])
    .some((root) => matchesBelow(within(root.toLowerCase(), path.toLowerCase()), rest || '**', true));
}

/** A glob that matches this one path. */
export function globFor(real: string, { folders }: Places): string {
  const inOnlyFolder = folders.length === 1 && within(realPath(folders[0]!), real);
  return (inOnlyFolder || real.split(sep).join('/')).replace(/[\\*?()[\]{}!|~]|^\s|\s$/g, '\\$&');
}

const SPECIAL = /(?<!\\)[*?([{]/;

/** The folders that a glob starts with, and the pattern below them. */
function split(glob: string, home: string): { base: string; rest: string } {
  const steps = glob.replace(/\/$/, '/**').split('/');
  const first = steps.findIndex((step) => SPECIAL.test(step));
  const literal = first < 0 ? steps : steps.slice(0, first);
  const base = [withHome(literal[0] ?? '.', home), ...literal.slice(1)].join('/').replace(/\\(?=[^\w.])(.)/g, '$1');
  return { base: base || '/', rest: steps.slice(literal.length).join('/') };
}

function matchesBelow(way: string | undefined, glob: string, widely: boolean): boolean {
  if (way === undefined) return false;
  if (glob === '**' || way === '' || glob === '') return glob === '**' || glob === way;
  // A glob's star does not match a line break, which a file's name may hold.
  const name = way.replace(/[\n\r\u2028\u2029]/g, ' ');
  return (widely ? [glob, `${glob}/**`] : [glob]).some((each) =>
    globMatcher(each, { dot: true, nocase: widely })(name),
  );
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
