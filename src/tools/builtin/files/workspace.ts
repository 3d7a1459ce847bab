import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { ToolError } from '../../tool';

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
  if (/^~([\\/]|$)/.test(path)) return join(workspace.home, path.slice(1));
  if (isAbsolute(path)) return resolve(path);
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
