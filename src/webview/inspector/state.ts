import { batch, signal } from '@preact/signals';
import type {
  InspectorIntent,
  InspectorIntentName,
  InspectorUpdate,
  InspectorValue,
  Run,
  ServerRow,
} from '../../protocol/inspector';
import { send } from '../extension';
import { listen } from '../messages';

export const ask = <Name extends InspectorIntentName>(name: Name, intent: InspectorIntent<Name>) =>
  send(name, intent) as Promise<InspectorValue<Name> | undefined>;

/** A new array whenever any tool may have changed. */
export const servers = signal<ServerRow[]>([]);
/** Counts the times that the traffic has changed. */
export const trafficChanges = signal(0);
/** The server whose tools are listed. Undefined lists all tools. */
export const filter = signal<string>();
export const query = signal('');
/** A name in the catalogue. */
export const selected = signal<string>();
export const run = signal<Run>();

listen((updates: InspectorUpdate[]) => batch(() => updates.forEach(apply)));

function apply(update: InspectorUpdate): void {
  if (update.type === 'catalogue') servers.value = update.servers;
  if (update.type === 'traffic') trafficChanges.value++;
  if (update.type === 'run') run.value = update.run;
  if (update.type === 'select') [filter.value, selected.value, query.value] = [update.server, update.name, ''];
}
