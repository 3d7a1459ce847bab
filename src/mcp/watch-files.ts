import { basename, dirname, relative } from 'node:path';
import { watch, type FSWatcher } from 'chokidar';
import { globMatcher } from '../permissions/glob';
import { realPath } from '../permissions/paths';
import type { Watched } from './config/watched';

/** What running a program leaves beside its source. */
const BY_PRODUCT = /(^|\/)(node_modules|__pycache__|\.git|\.venv)($|\/)|\.log$/;

/**
 * Names each watched file that is added, changed or removed. The editor's own watcher will not do: on Linux it can
 * stay blind to a folder that was made together with its parent, as in a new project or a fresh build.
 */
export function watchFiles({ path, glob = '**' }: Watched, changed: (name: string) => void): FSWatcher {
  const root = realPath(path);
  const nameOf = (file: string) => relative(root, file).replaceAll('\\', '/');
  const matches = globMatcher(glob, { dot: true });
  const touched = (file: string) => {
    const name = nameOf(file) || basename(file);
    if (matches(name)) changed(name);
  };
  const deepest = glob.includes('**') ? Infinity : glob.split('/').length;
  const ignored = (file: string) => {
    const name = nameOf(file);
    return name !== '..' && (name.startsWith('../') || name.split('/').length > deepest || BY_PRODUCT.test(name));
  };
  // From the parent, since a build may replace the folder itself.
  return watch(dirname(root), { ignored, ignoreInitial: true, followSymlinks: false })
    .on('add', touched)
    .on('change', touched)
    .on('unlink', touched);
}
