import { existsSync, readdirSync } from 'node:fs';
import { basename, isAbsolute, parse, resolve } from 'node:path';
import type { FileAccess } from '../file-access';
import { globMatcher } from '../glob';
import { realPath, under, withHome } from '../paths';
import type { Analysis } from './analysis';
import type { Words } from './patterns';
import { writtenArguments } from './programs';

/** More than this is not checked, and so asks. */
export const MOST_FILES = 2_000;
const MOST_FOLDERS = 32;

export const changesFolder = ({ words }: Words) => /^(cd|pushd|popd)$/.test(words[0] ?? '');

/** Each folder that the script may be in at some point, or undefined if its text does not tell. */
export function foldersVisited(
  { commands, globs, isChain }: Analysis,
  cwd: string,
  home: string,
): string[] | undefined {
  const folders = new Set([cwd]);
  let last = cwd;
  let starts = [cwd];
  for (const { variables, words } of commands.filter(changesFolder)) {
    const [, target = '-', ...more] = words;
    if (/^[-+]/.test(target) || globs.has(target) || variables.length + more.length > 0) return undefined;
    const reached = starts.map((start) => resolve(start, withHome(target, home)));
    last = under(last, withHome(target, home));
    for (const folder of [...reached, realPath(last)]) folders.add(folder);
    // Outside a chain an earlier `cd` may have failed or been in a subshell, so each folder so far is a possible start.
    starts = isChain ? reached : [...folders];
    if (folders.size > MOST_FOLDERS) return undefined;
  }
  return [...folders];
}

/** The files that the script's words and redirections name, from any of `folders`. */
export function namedFiles(analysis: Analysis, folders: readonly string[], home: string): FileAccess[] {
  const pathsOf = (word: string) =>
    folders.flatMap((folder) =>
      analysis.globs.has(word) ? expand(withHome(word, home), folder) : under(folder, withHome(word, home)),
    );
  const named = (kind: FileAccess['kind'], words: readonly string[]) => {
    // As in --env-file=.env, HEAD:.env, @.env and -f.env.
    const pieces = words.flatMap((word) => [word, ...word.split(/^-\w|[=:@,]/)]);
    return [...new Set(pieces)]
      .filter(Boolean)
      .flatMap(pathsOf)
      .filter((path) => kind === 'edit' || basename(path).startsWith('.env') || existsSync(path))
      .map((path) => ({ kind, path }) as const);
  };
  const inWords = [...analysis.commands, ...analysis.wrapped].flatMap(({ variables, words }) => {
    const written = new Set(writtenArguments(words, analysis.globs));
    const others = [...variables, ...words.slice(1)].filter((word) => !written.has(word));
    return [...named('edit', [...written]), ...named('read', others)];
  });
  return [
    ...analysis.redirections.flatMap(({ kind, path }) => pathsOf(path).map((each) => ({ kind, path: each }))),
    ...inWords,
  ];
}

function expand(glob: string, folder: string): string[] {
  const { root } = parse(glob);
  let paths = [isAbsolute(glob) ? root : folder];
  for (const step of glob.slice(root.length).split('/').filter(Boolean)) {
    if (paths.length > MOST_FILES) break;
    const matches =
      /[*?[]/.test(step) && globMatcher(step, { posix: true, nobrace: true, noextglob: true, nonegate: true });
    paths = paths.flatMap((path) =>
      (matches ? entriesOf(path).filter(matches) : [step]).map((name) => under(path, name)),
    );
  }
  return paths;
}

function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
