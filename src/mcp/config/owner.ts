import { digest } from '../../storage/digest';
import { tryParseConfig, type ServerEntry } from '../config';

/** Tells an entry from its namesakes, and stays the same when it is edited. */
export function entryId({ name, scope, file }: ServerEntry): string {
  return digest([name, scope, file ?? null]);
}

/**
 * Whom an entry's secrets belong to. An entry that points somewhere else is someone else. The user's own arguments may
 * change, as with a new version, but a workspace's could name any other package.
 */
export function ownerOf(entry: ServerEntry) {
  const config = tryParseConfig(entry.value);
  const destination =
    config && ('url' in config ? config.url : [config.command, entry.scope === 'workspace' && (config.args ?? [])]);
  return { id: digest([entryId(entry), destination ?? null]), label: entry.name, inputs: entry.inputs };
}
