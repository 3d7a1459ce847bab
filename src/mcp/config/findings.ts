import { ConfigError } from '../../config/error';
import { JsonError, spansIn, START, type Path, type Span } from '../../config/jsonc';
import { describeError } from '../../text/errors';
import { isJsonObject } from '../../tools/tool';
import { CONFIG_KEYS, parseConfig } from '../config';
import { serversInFile, SETTINGS, type Layout } from './files';
import type { Listed } from './listing';
import { normalise, spellingsOf } from './spellings';

/** Something wrong in a config file, and where. */
export interface Finding {
  severity: 'error' | 'warning';
  message: string;
  span: Span;
}

const APPROVALS = new Set(['autoApprove', 'alwaysAllow', 'trust']);
/** Keys of other hosts that change nothing here, and that nobody would miss. */
const HARMLESS = /^(name|description|version|gallery|icon|dev|inputs|required|startup_timeout_\w+|\$comment|\/\/)$/;
const MOST_FINDINGS = 200;
const LONGEST_LIKELY_TIMEOUT = 10_000;

/** Checks a config file, or Patchbay's setting in a settings file. */
export function findingsIn(text: string, layout: Layout): Finding[] {
  let listed: Listed[];
  try {
    listed = serversInFile(text, layout);
  } catch (error) {
    if (!(error instanceof JsonError)) return [{ severity: 'error', message: describeError(error), span: START }];
    // The editor marks a settings file's syntax itself.
    return layout === SETTINGS ? [] : [{ severity: 'error', message: error.reason, span: error.span }];
  }
  const spanOf = spansIn(text);
  const findings = listed.flatMap(check).slice(0, MOST_FINDINGS);
  return findings.map(({ path, ...finding }) => ({ ...finding, span: spanOf(path) }));
}

/** The keys of a valid entry that Patchbay does nothing with, other than harmless ones. */
export function ignoredKeys(value: unknown): string[] {
  const config = parseConfig(value);
  return Object.keys(normalise(value)).filter((key) => !(key in config) && !HARMLESS.test(key));
}

function check({ name, path, value }: Listed): (Omit<Finding, 'span'> & { path: Path })[] {
  const at = (severity: Finding['severity'], key: string | undefined, message: string) => {
    const written = key && isJsonObject(value) && spellingsOf(key).findLast((spelling) => spelling in value);
    return { severity, message: `${name}: ${message}`, path: written ? [...path, written] : path };
  };
  try {
    const warnings = ignoredKeys(value).map((key) => at('warning', key, whyIgnored(key)));
    const { timeout = 0 } = parseConfig(value);
    if (timeout < LONGEST_LIKELY_TIMEOUT) return warnings;
    return [...warnings, at('warning', 'timeout', `"timeout" is in seconds here. Did you mean ${timeout / 1000}?`)];
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    return [at('error', error.key, error.message)];
  }
}

function whyIgnored(key: string): string {
  if (APPROVALS.has(key)) return `"${key}" is ignored. Only your own clicks and user settings allow a tool.`;
  if (key === 'headersHelper') return '"headersHelper" is not run. Use "headers" with ${input:…} or ${file:…}.';
  if (key.startsWith('sandbox')) return `"${key}" is ignored: Patchbay runs this server without a sandbox.`;
  if (CONFIG_KEYS.includes(key)) return `"${key}" does not apply to this kind of server, and is ignored.`;
  const meant = CONFIG_KEYS.find((known) => [known.toLowerCase(), known.slice(0, -1)].includes(key.toLowerCase()));
  return `"${key}" is not a key that Patchbay knows.${meant ? ` Did you mean "${meant}"?` : ''}`;
}
