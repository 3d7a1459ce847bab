import { statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { located, type VariableScope } from '../../config/variables';
import { tryParseConfig } from '../config';
import { cwdOf } from './resolve';

/** One item of an entry's `watch`. */
export interface Watched {
  /** The file or folder that holds all of it. */
  path: string;
  /** The same as a folder and a glob below it, as a watcher takes it. */
  base: string;
  glob: string;
}

const GLOB = /[*?[]|(?<!\$)\{/;

export function watchedBy(value: unknown, scope: VariableScope): Watched[] {
  const config = tryParseConfig(value);
  if (!config || !('command' in config)) return [];
  const from = { ...scope, folder: cwdOf(config, scope) };
  return (config.watch ?? []).map((pattern) => {
    const steps = pattern.split(/(?<=[/\\])/);
    const first = steps.findIndex((step) => GLOB.test(step));
    const path = located(first < 0 ? pattern : steps.slice(0, first).join(''), from);
    if (first >= 0) return { path, base: path, glob: steps.slice(first).join('').replaceAll('\\', '/') };
    return isFolder(path) ? { path, base: path, glob: '**' } : { path, base: dirname(path), glob: basename(path) };
  });
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
