import * as z from 'zod/mini';

/** A server's entry as it was written, and where. */
export interface ServerEntry {
  name: string;
  scope: 'user' | 'workspace';
  /** The folder that the server starts in, unless the entry names another. */
  folder: string;
  value: unknown;
}

const text = z.pipe(z.union([z.string(), z.number(), z.boolean()]), z.transform(String));
const texts = z.record(z.string(), text);

const common = {
  disabled: z.optional(z.boolean()),
  timeout: z.optional(z.number().check(z.positive())),
  alwaysLoad: z.optional(z.boolean()),
  disabledTools: z.optional(z.array(z.string())),
};

const stdio = z.object({
  ...common,
  command: z.string().check(z.minLength(1)),
  args: z.optional(z.array(text)),
  env: z.optional(texts),
  cwd: z.optional(z.string()),
});

const http = z.object({ ...common, url: z.url({ protocol: /^https?$/ }), headers: z.optional(texts) });

export type StdioConfig = z.infer<typeof stdio>;
export type ServerConfig = StdioConfig | z.infer<typeof http>;

/** Throws an error that names what is wrong with the entry. */
export function parseConfig(value: unknown): ServerConfig {
  const keys = Object.keys(value ?? {});
  if (!keys.includes('command') && !keys.includes('url')) throw new Error('The entry needs a "command" or a "url".');
  const { data, error } = (keys.includes('command') ? stdio : http).safeParse(value);
  if (data) return data;
  throw new Error(
    `The entry has a wrong value for ${error.issues.map(({ path }) => `"${path.join('.')}"`).join(', ')}.`,
  );
}
