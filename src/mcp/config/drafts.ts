import { withAdded, type Path } from '../../config/jsonc';
import { namesOf } from '../../config/variables';
import { isJsonObject } from '../../tools/tool';
import { parseServersFile, SETTINGS, type Layout } from './files';
import type { Draft } from './snippet';

/** A file's text with one more server, written so that the file's other readers understand it too. */
export function withServer(text: string, layout: Layout, { name, config, inputs }: Draft): string {
  const content = parseServersFile(text);
  const used = namesOf('input', config);
  const isOurs = layout === SETTINGS;
  const key = isOurs
    ? layout.key
    : ([layout.key, 'mcpServers', 'servers'].find((known) => known in content) ?? layout.key);
  const entry = {
    ...(!isOurs && 'url' in config && { type: 'http' }),
    ...config,
    ...(config.timeout && layout.unit === 'milliseconds' && { timeout: Math.max(1, config.timeout) * 1000 }),
  };
  const path: Path = [key, name];
  const own = inputs.filter(({ id }) => used.includes(id));
  if (key !== 'servers') return withAdded(text, path, { ...entry, ...(own.length > 0 && { inputs: own }) });

  // VS Code wants every input defined, at the top of the file.
  const defined: unknown[] = Array.isArray(content.inputs) ? content.inputs : [];
  return used
    .filter((id) => !defined.some((input) => isJsonObject(input) && input.id === id))
    .map((id) => own.find((input) => input.id === id) ?? { id, description: `${id} for ${name}`, password: true })
    .map((input) => ({ type: input.options ? 'pickString' : 'promptString', ...input }))
    .reduce((edited, input) => withAdded(edited, ['inputs'], input, 'item'), withAdded(text, path, entry));
}

/** A settings file's text with these deny rules, beside those that it has. */
export function withDenials(text: string, rules: string[]): string {
  const permissions = parseServersFile(text)['patchbay.permissions'];
  const present: unknown[] = isJsonObject(permissions) && Array.isArray(permissions.deny) ? permissions.deny : [];
  return [...new Set(rules)]
    .filter((rule) => !present.includes(rule))
    .reduce((edited, rule) => withAdded(edited, ['patchbay.permissions', 'deny'], rule, 'item'), text);
}
