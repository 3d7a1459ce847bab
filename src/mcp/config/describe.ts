import { statSync } from 'node:fs';
import { absolutePath, located, namesOf, type VariableScope } from '../../config/variables';
import { describeError } from '../../text/errors';
import { shown } from '../../text/shown';
import { parseConfig, tryParseConfig, type HttpConfig, type ServerEntry, type StdioConfig } from '../config';
import { cwdOf, variablesIn, withCommandSplit } from './resolve';
import { watchedBy } from './watched';

/** What the user agrees to: the program or address, and every variable, secret and file that it will be given. */
export function describeEntry({ value, file }: ServerEntry, scope: VariableScope): string {
  try {
    const written = parseConfig(value);
    const config = 'command' in written ? withCommandSplit(written, scope) : written;
    return [
      ...('command' in config ? describeProgram(config, scope) : describeAddress(config)),
      ...line('Gets from your environment', namesOf('env', config)),
      ...line('Gets the values that you enter for', namesOf('input', config)),
      ...line(
        'Gets the contents of',
        namesOf('file', config).map((path) => absolutePath(path, scope)),
      ),
      ...(config.envFile ? [describeEnvFile(located(config.envFile, scope), scope)] : []),
      ...line('Defined in', file ? [file] : []),
    ].join('\n');
  } catch (error) {
    return `This entry cannot start. ${describeError(error)}`;
  }
}

/** The files that decide what an entry runs or is given, whether or not they exist yet. */
export function filesNamedBy({ value, file }: ServerEntry, scope: VariableScope): string[] {
  const config = tryParseConfig(value);
  const given = [file, config?.envFile, ...namesOf('file', config)].flatMap((path) =>
    path ? located(path, scope) : [],
  );
  if (!config || !('command' in config)) return given;
  const folder = cwdOf(config, scope);
  // Words within an argument count too, for the script in `sh -c "node server.js"`.
  const words = [config.command, ...(config.args ?? [])].flatMap((text) => [text, ...text.split(/[\s="']+/)]);
  const paths = words.filter((word) => /^[^-]/.test(word)).map((word) => located(word, { ...scope, folder }));
  const watched = watchedBy(value, scope).map(({ path }) => path);
  return [...new Set([...given, ...watched, ...paths.filter((path) => !isFolder(path))])];
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function describeProgram(config: StdioConfig, scope: VariableScope): string[] {
  const { command, args = [], env = {}, watch = [] } = config;
  return [
    `Runs: ${[command, ...args].map(shown).join(' ')}`,
    `In: ${shown(cwdOf(config, scope))}`,
    ...Object.entries(env).map(([name, text]) => `Sets: ${shown(name)}=${shown(text)}`),
    ...line('Restarts on a change to', watch),
  ];
}

function describeAddress({ url, headers = {}, oauth = {} }: HttpConfig): string[] {
  return [
    `Connects to: ${shown(url)}`,
    ...Object.entries(headers).map(([name, text]) => `Sends: ${shown(name)}: ${shown(text)}`),
    ...Object.entries(oauth).map(([name, setting]) => `Signs in with ${name}: ${shown(String(setting))}`),
  ];
}

function describeEnvFile(path: string, { env }: VariableScope): string {
  const lead = `Gets the variables in ${shown(path)}`;
  try {
    return line(lead, Object.keys(variablesIn(path, env)))[0] ?? `${lead}, which has none now`;
  } catch {
    return `${lead}, which cannot be read now`;
  }
}

const line = (lead: string, items: string[]) => (items.length > 0 ? [`${lead}: ${items.map(shown).join(', ')}`] : []);
