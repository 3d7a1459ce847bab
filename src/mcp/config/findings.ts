import { CONFIG_KEYS, ConfigError, parseConfig } from '../config';
import { JsonError, parseJsonc, spanOf, type Path, type Span } from './jsonc';
import { listServers, type Listed, type TimeUnit } from './listing';
import { isJsonObject, type JsonObject } from '../../tools/tool';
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
const LONGEST_LIKELY_TIMEOUT = 10_000;

/** Checks a config file, or the setting with this key in a settings file. */
export function findingsIn(text: string, unit: TimeUnit, setting?: string): Finding[] {
  let content: unknown;
  try {
    content = parseServersFile(text);
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    // The editor marks a settings file's syntax itself.
    return setting ? [] : [{ severity: 'error', message: error.reason, span: error.span }];
  }
  return listServers(content, unit)
    .filter(({ path }) => !setting || path.includes(setting))
    .flatMap((server) => check(server).map(({ path, ...finding }) => ({ ...finding, span: spanOf(text, path)! })));
}

export function parseServersFile(text: string): JsonObject {
  const content = parseJsonc(text);
  if (isJsonObject(content)) return content;
  throw new JsonError('The file must hold an object, such as { "mcpServers": {} }.', { offset: 0, length: 1 }, text);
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
