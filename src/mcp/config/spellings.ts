import { isJsonObject, type JsonObject } from '../../tools/tool';

/** Other hosts' names for our keys. Of two that are both there, the later counts. */
const ALIASES: Record<string, string[]> = {
  url: ['serverUrl', 'url', 'httpUrl'],
  type: ['transport', 'transportType', 'type'],
  env: ['environment', 'env'],
  headers: ['http_headers', 'headers'],
  oauth: ['auth', 'oauth'],
  timeout: ['tool_timeout_sec', 'timeout'],
  watch: ['watchPaths', 'watch'],
  enabledTools: ['includeTools', 'enabled_tools', 'enabledTools'],
  disabledTools: ['excludeTools', 'disabled_tools', 'disabledTools'],
};

const OAUTH_ALIASES: Record<string, string[]> = {
  clientId: ['CLIENT_ID', 'client_id', 'clientId'],
  clientSecret: ['CLIENT_SECRET', 'client_secret', 'clientSecret'],
  scopes: ['scope', 'scopes'],
};

/** The name that `key` has in an entry as it was written. */
export const spellingsOf = (key: string): string[] => (Object.hasOwn(ALIASES, key) ? ALIASES[key]! : [key]);

/** An entry in Patchbay's own spelling. Wrong values and unknown keys pass through, for the caller to judge. */
export function normalise(value: unknown): JsonObject {
  if (!isJsonObject(value)) return {};
  const { transport, ...outer } = value;
  const { enabled, tools, env_vars, env_http_headers, bearer_token_env_var, scopes, ...entry } = renamed(
    isJsonObject(transport) ? { ...outer, ...transport } : value,
    ALIASES,
  );
  const [command, ...leading] = Array.isArray(entry.command) ? (entry.command as unknown[]) : [entry.command];
  const bearer = typeof bearer_token_env_var === 'string' && `Bearer ${variable(bearer_token_env_var)}`;
  const forwarded = Array.isArray(env_vars) ? env_vars.filter((name) => typeof name === 'string') : [];
  const watch = entry.watch ?? (isJsonObject(entry.dev) ? entry.dev.watch : undefined);
  return present({
    ...entry,
    watch: typeof watch === 'string' ? [watch] : watch,
    enabledTools: entry.enabledTools ?? (Array.isArray(tools) && !tools.includes('*') ? tools : undefined),
    timeout: asNumber(entry.timeout),
    command,
    args: leading.length > 0 ? leading.concat(entry.args ?? []) : entry.args,
    type: 'httpUrl' in value ? 'http' : transportType(entry.type),
    disabled: entry.disabled ?? (enabled === false || undefined),
    env: over(Object.fromEntries(forwarded.map((name) => [name, variable(`${name}:-`)])), entry.env),
    headers: over({ ...fromVariables(env_http_headers), ...(bearer && { Authorization: bearer }) }, entry.headers),
    oauth: oauthSettings(over(present({ scopes }), entry.oauth)),
  });
}

/** People put quotes around numbers. */
export const asNumber = (value: unknown) =>
  typeof value === 'string' && /^\d+(\.\d+)?$/.test(value) ? Number(value) : value;

function renamed(entry: JsonObject, aliases: Record<string, string[]>): JsonObject {
  const known = Object.values(aliases).flat();
  const ours = Object.entries(aliases).map(([key, spellings]) => [
    key,
    spellings.map((spelling) => entry[spelling]).findLast((value) => value !== undefined && value !== null),
  ]);
  return present(Object.fromEntries([...Object.entries(entry).filter(([key]) => !known.includes(key)), ...ours]));
}

function transportType(type: unknown): unknown {
  if (typeof type !== 'string') return type;
  if (/^(stdio|local|remote)$/i.test(type)) return undefined;
  return type.toLowerCase().replace(/^streamable[-_]?http$/, 'http');
}

function oauthSettings(value: unknown): unknown {
  if (!isJsonObject(value)) return typeof value === 'boolean' ? undefined : value;
  const { scopes, ...settings } = renamed(value, OAUTH_ALIASES);
  return present({ ...settings, scopes: typeof scopes === 'string' ? scopes.split(/[\s,]+/).filter(Boolean) : scopes });
}

const variable = (name: string) => `\${env:${name}}`;

function fromVariables(names: unknown): JsonObject {
  const entries = Object.entries(isJsonObject(names) ? names : {});
  return Object.fromEntries(entries.map(([header, name]) => [header, variable(String(name))]));
}

/** What was written, on top of what other keys imply. */
function over(implied: JsonObject, written: unknown): unknown {
  if (written !== undefined && !isJsonObject(written)) return written;
  const merged = present({ ...implied, ...written });
  return Object.keys(merged).length > 0 ? merged : undefined;
}

function present(entry: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(entry).filter(([, value]) => value !== undefined && value !== null));
}
