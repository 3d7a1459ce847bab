import { isAbsolute, relative, resolve, sep } from 'node:path';
import { withHome } from '../../../permissions/paths';
import { count } from '../../../text/count';
import { ToolError } from '../../tool';

const LONGEST_PATH = 4_096;

/** The folders of a window, and what may be shown of them. */
export interface Workspace {
  readonly home: string;
  /** Relative paths start at the first. */
  folders(): readonly string[];
  /** `allowedFolder` is one that this call was allowed to read. That does not cover the likely secrets in it. */
  mayReadUnasked(path: string, allowedFolder?: string): boolean;
}

/** A path from Claude, made absolute. */
export function locate(workspace: Workspace, path: string): string {
  if (path.includes('\0')) throw new ToolError('A path cannot hold a NUL character.');
  if (path.length > LONGEST_PATH) throw new ToolError(`A path has at most ${count(LONGEST_PATH, 'character')}.`);
  const spelled = withHome(path, workspace.home);
  if (isAbsolute(spelled)) return resolve(spelled);
  const [first] = workspace.folders();
  if (!first) throw new ToolError('No folder is open, so give an absolute path.');
  return resolve(first, path);
}

/** The shortest spelling that `locate` takes back to `path`. */
export function shorten(workspace: Workspace, path: string): string {
  const [first] = workspace.folders();
  if (!first) return path;
  const short = relative(first, path);
  return isAbsolute(short) || ['..', '~', '-'].includes(short.split(sep)[0]!) ? path : short || '.';
}
