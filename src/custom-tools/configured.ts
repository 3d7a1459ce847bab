import { absolutePath, expandKnown, namesOf, type VariableScope } from '../config/variables';
import { filesNamedBy } from '../mcp/config/describe';
import { digest } from '../storage/digest';
import { shown } from '../text/shown';
import type { CustomEntry } from './entry';
import { lead } from './template';

/** An entry, and the settings that it stands in. */
export interface Configured extends CustomEntry {
  scope: 'user' | 'workspace';
  /** Where its program starts. */
  folder: string;
}

/** A hash of all that an entry tells Claude and does. Consent and grants are given to it. */
export function keyOf({ scope, folder, definition: { name, description, inputSchema }, action }: Configured): string {
  return digest(['custom tool', scope, folder, name, description, inputSchema, action]);
}

/** Whom its secrets belong to. The user's own entry keeps them while it has the same program or host. */
export function ownerOf({ scope, folder, definition: { name }, action }: Configured) {
  const destination = 'http' in action ? /^(https?:\/\/)?[^/?]*/i.exec(lead(action.http.url))![0] : action.command[0];
  return { id: digest(['custom tool', name, scope === 'user' ? destination : [folder, action]]), label: name };
}

/** What the user agrees to: the program or address, and every variable, secret and file that it will be given. */
export function describe({ definition, action }: Configured, scope: VariableScope): string {
  const pairs = (verb: string, values: Record<string, string> = {}) =>
    Object.entries(values).map(([name, text]) => `${verb}: ${shown(name)}=${shown(text)}`);
  const list = (what: string, items: string[]) => (items.length > 0 ? [`${what}: ${items.map(shown).join(', ')}`] : []);
  const does =
    'http' in action
      ? [
          `Sends: ${action.http.method} ${shown(action.http.url)}`,
          ...pairs('With the header', action.http.headers),
          ...(action.http.body ? [`With the body: ${JSON.stringify(action.http.body)}`] : []),
        ]
      : [
          `Runs: ${action.command.flat().map(shown).join(' ')}`,
          `In: ${shown(absolutePath(expandKnown(action.cwd ?? '.', scope), scope))}`,
          ...pairs('Sets', action.env),
          ...list('Is given', action.stdin ? [action.stdin] : []),
        ];
  return [
    ...does,
    ...list('Gets from your environment', namesOf('env', action)),
    ...list('Gets the values that you enter for', namesOf('input', action)),
    ...list('Gets the contents of', filesRead(action, scope)),
    // Last, so that a long one cannot push the rest out of sight.
    `Tells Claude: ${shown(definition.description)}`,
  ].join('\n');
}

/** The files that decide what an entry runs or is given. */
export function filesOf({ definition: { name }, action, ...place }: Configured, scope: VariableScope): string[] {
  if ('http' in action) return filesRead(action, scope);
  const [command, ...args] = action.command.flat();
  const asServer = { name, ...place, value: { command, args, cwd: action.cwd } };
  return [...filesRead(action, scope), ...filesNamedBy(asServer, scope)];
}

function filesRead(action: CustomEntry['action'], scope: VariableScope): string[] {
  return namesOf('file', action).map((path) => absolutePath(path, scope));
}
