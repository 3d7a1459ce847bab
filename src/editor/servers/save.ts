import { launchKey, type ServerEntry } from '../../mcp/config';
import { withServer } from '../../mcp/config/drafts';
import { liftSecrets } from '../../mcp/config/lift-secrets';
import { ownerOf } from '../../mcp/config/owner';
import type { Draft } from '../../mcp/config/snippet';
import { open, rewrite, select, tryChange, type Place } from '../places';
import type { Roster } from './roster';

/** Writes servers into a file, and their secrets into SecretStorage. Says how many secrets were moved. */
export async function saveDrafts(roster: Roster, drafts: Draft[], place: Place): Promise<number> {
  const lifted = drafts.map((draft) => ({ ...draft, ...liftSecrets(draft.config) }));
  const change = (text: string) => lifted.reduce((edited, draft) => withServer(edited, place.layout, draft), text);
  // A trial, so that nothing is asked or stored for a file that cannot take the entries.
  tryChange((await open(place)).document, change);

  let moved = 0;
  // Secrets go first: the server starts as soon as the file is saved.
  for (const { name, config, inputs, secrets } of lifted) {
    const entry: ServerEntry = { name, scope: place.scope, file: place.file, folder: '', value: config, inputs };
    await roster.forget(entry);
    for (const [id, secret] of Object.entries(secrets)) {
      if (secret === undefined) continue;
      await roster.inputs.set(ownerOf(entry), id, secret);
      moved++;
    }
    if (drafts.length === 1) await roster.askForInputs(entry, 'missing');
  }
  // Anew, since the user may have left it to look a secret up.
  const editor = await open(place);
  await rewrite(editor, change);
  select(editor, [place.layout.key, drafts[0]!.name]);
  roster.update();
  return moved;
}

/** The user has just written these, so even in a workspace's file they have their consent. */
export async function saveOwnDrafts(roster: Roster, drafts: Draft[], place: Place): Promise<number> {
  const moved = await saveDrafts(roster, drafts, place);
  const saved = roster.entries.filter(
    ({ name, file }) => file === place.file && drafts.some((draft) => draft.name === name),
  );
  for (const entry of saved) roster.registry.giveConsent(launchKey(entry));
  return moved;
}

export function isTaken(roster: Roster, name: string, { scope, file }: Place): boolean {
  return roster.entries.some((entry) => entry.name === name && entry.scope === scope && entry.file === file);
}

export function freeName(wanted: string, isUsed: (name: string) => boolean): string {
  let name = wanted;
  for (let suffix = 2; isUsed(name); suffix++) name = `${wanted}-${suffix}`;
  return name;
}
