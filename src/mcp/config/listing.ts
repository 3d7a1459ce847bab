import * as z from 'zod/mini';
import type { Path } from '../../config/jsonc';
import type { InputDefinition } from '../../config/variables';
import { count } from '../../text/count';
import { isJsonObject } from '../../tools/tool';
import { asNumber, normalise } from './spellings';

/** An entry, and where it is within its file or setting. */
export interface Listed {
  name: string;
  path: Path;
  value: unknown;
  inputs: InputDefinition[];
}

/** The unit of `timeout` in a file, which depends on the host that the file was made for. */
export type TimeUnit = 'seconds' | 'milliseconds';

export const SETTING = 'patchbay.mcpServers';
const WRAPPERS = new Set(['mcpServers', 'servers', 'mcp_servers', 'mcp', SETTING]);
const MOST_SERVERS = 1_000;
const MOST_INPUTS = 1_000;
const NOT_SERVERS = new Set(['inputs', 'sandbox', '$schema', '$comment', '//']);

const inputDefinition = z.object({
  id: z.string(),
  description: z.optional(z.string()),
  password: z.optional(z.boolean()),
  default: z.optional(z.string()),
  options: z.optional(z.array(z.union([z.string(), z.object({ label: z.optional(z.string()), value: z.string() })]))),
});

export function isEntry(value: unknown): boolean {
  const { command, url } = normalise(value);
  return typeof command === 'string' || typeof url === 'string';
}

/** The entries of a file or setting, under whichever key its host keeps them. Timeouts come out in seconds. */
export function listServers(content: unknown, unit: TimeUnit = 'seconds', path: Path = []): Listed[] {
  if (!isJsonObject(content)) return [];
  const listed = Object.entries(content).flatMap(([name, value]): Listed[] => {
    if (!isEntry(value) && NOT_SERVERS.has(name)) return [];
    if (WRAPPERS.has(name) && isJsonObject(value) && !isEntry(value)) return listServers(value, unit, [...path, name]);
    return [{ name, path: [...path, name], value: inSeconds(value, unit), inputs: inputsOf(value) }];
  });
  if (listed.length > MOST_SERVERS) throw new Error(`It has more than ${count(MOST_SERVERS, 'server')}.`);
  const shared = inputsOf(content);
  return listed.map((server) => ({ ...server, inputs: [...server.inputs, ...shared] }));
}

function inputsOf(holder: unknown): InputDefinition[] {
  const inputs: unknown[] =
    isJsonObject(holder) && Array.isArray(holder.inputs) ? holder.inputs.slice(0, MOST_INPUTS) : [];
  return inputs.flatMap((input) => inputDefinition.safeParse(input).data ?? []);
}

/** Nobody wants less than a second, so a small number is in seconds whatever the file. */
function inSeconds(value: unknown, unit: TimeUnit): unknown {
  if (unit === 'seconds' || !isJsonObject(value)) return value;
  const timeout = asNumber(value.timeout);
  return typeof timeout === 'number' && timeout >= 1000 ? { ...value, timeout: timeout / 1000 } : value;
}
