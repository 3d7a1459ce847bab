import { basename, relative } from 'node:path';
import { globMatcher } from '../../../permissions/glob';
import { BUILTIN, textResult, ToolError, type Tool } from '../../tool';
import type { Documents } from './documents';
import { runRipgrep, WHICH_FILES } from './ripgrep';
import { statIfPresent } from './text-files';
import { locate, shorten, type Workspace } from './workspace';

const LISTED_FILES = 200;
const SEARCHED_FILES = 100;
const LISTED_LINES = 300;

const WHICH_LINES = [
  '--threads=1',
  '--heading',
  '--with-filename',
  '--line-number',
  `--max-count=${LISTED_LINES}`,
  '--max-columns=300',
  '--max-columns-preview',
];
const LEFT_OUT = 'Ignored files, likely secrets and files under an ask or deny rule are left out.';

/** Finds files by name and by content. `ripgrep` gives the path of that program. */
export function searchFiles(workspace: Workspace, documents: Documents, ripgrep: () => string): Tool {
  async function search(roots: readonly string[], { pattern, glob }: Query, signal: AbortSignal): Promise<string> {
    const cwd = workspace.folders()[0] ?? workspace.home;
    const run = (args: string[]) => runRipgrep(ripgrep(), args, cwd, signal);
    const matching = pattern ? ['--crlf', `--regexp=${pattern}`] : [];
    const isNamed = nameFilter(glob, (path) => shorten(workspace, path));

    const limit = pattern ? SEARCHED_FILES : LISTED_FILES;
    const found = new Set<string>();
    for (const root of roots) {
      if (!(await statIfPresent(root))) throw new ToolError(`${root} does not exist.`);
      const listed = await run([...WHICH_FILES, ...matching, pattern ? '--files-with-matches' : '--files', '--', root]);
      for (const path of listed.split('\0').toSorted()) {
        if (found.size > limit) break;
        // What is left out is not even counted, or a count would tell whether a secret matches.
        if (path && isNamed(root, path) && (path === root || workspace.mayReadUnasked(path, root))) found.add(path);
      }
    }
    const paths = [...found];
    if (paths.length === 0) return `Nothing matches. ${LEFT_OUT}`;

    const names = paths.slice(0, limit).map((path) => shorten(workspace, path));
    const lines = pattern ? (await run([...WHICH_LINES, ...matching, '--', ...names])).trimEnd().split(/\r?\n/) : names;
    const unsaved = pattern ? names.filter((_, index) => documents.unsavedText(paths[index]!) !== undefined) : [];
    return [
      ...lines.slice(0, LISTED_LINES),
      ...(paths.length > limit || lines.length > LISTED_LINES ? ['[There are more. Narrow the search.]'] : []),
      ...unsaved.map((name) => `[${name} has unsaved changes, which were not searched.]`),
    ].join('\n');
  }

  return {
    name: 'search_files',
    description: 'Find lines that match a regex or, with no pattern, list files.',
    inputSchema: {
      type: 'object',
      properties: { pattern: { type: 'string' }, glob: { type: 'string' }, path: { type: 'string' } },
      additionalProperties: false,
    },
    provider: BUILTIN,
    alwaysLoad: true,
    prepare({ path, ...query }) {
      const roots = path ? [locate(workspace, path as string)] : workspace.folders();
      if (roots.length === 0) throw new ToolError('No folder is open, so give an absolute path to search in.');
      return {
        effects: roots.map((root) => ({ kind: 'read', path: root })),
        run: async ({ signal }) => textResult(await search(roots, query, signal)),
      };
    },
  };
}

interface Query {
  pattern?: string;
  glob?: string;
}

/** ripgrep's own `--glob` will not do: it overrides ignore files. A glob without a slash is for the name alone. */
function nameFilter(glob: string | undefined, shown: (path: string) => string) {
  if (!glob) return () => true;
  const excludes = glob.startsWith('!');
  const matches = globMatcher(glob.replace(/^!/, ''), { dot: true, windows: process.platform === 'win32' });
  return (root: string, path: string) =>
    excludes !== [basename(path), relative(root, path), shown(path), path].some(matches);
}
