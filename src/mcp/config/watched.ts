import { located, type VariableScope } from '../../config/variables';
import { tryParseConfig } from '../config';
import { cwdOf } from './resolve';

/** One item of an entry's `watch`. */
export interface Watched {
  /** The file or folder that holds all of it. */
  path: string;
  /** What counts below that folder, if not everything does. */
  glob?: string;
}

const GLOB = /[*?[]|(?<!\$)\{/;

export function watchedBy(value: unknown, scope: VariableScope): Watched[] {
  const config = tryParseConfig(value);
  if (!config || !('command' in config)) return [];
  const from = { ...scope, folder: cwdOf(config, scope) };
  return (config.watch ?? []).map((pattern) => {
    const steps = pattern.split(/(?<=[/\\])/);
    const first = steps.findIndex((step) => GLOB.test(step));
    if (first < 0) return { path: located(pattern, from) };
    const glob = steps.slice(first).join('').replaceAll('\\', '/');
    return { path: located(steps.slice(0, first).join(''), from), glob };
  });
}
