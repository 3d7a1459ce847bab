import { signal } from '@preact/signals';
import type { Suggestion } from '../../protocol/updates';
import { Icon } from '../controls';
import { request } from '../extension';
import type { Mention } from './mention';

const ICONS: Record<Suggestion['kind'], string> = {
  file: 'file',
  folder: 'folder',
  problems: 'warning',
  resource: 'database',
  prompt: 'comment',
  skill: 'book',
  command: 'terminal',
  tool: 'tools',
  server: 'server',
};

export const offer = signal<{ mention: Mention; suggestions: Suggestion[]; active: number }>();
let latest: Mention | undefined;
/** Resolves when `offer` fits what has been typed. */
export let offerSettled: Promise<unknown> | undefined;

export function suggestFor(mention: Mention | undefined): void {
  latest = mention;
  if (!mention) offer.value = undefined;
  offerSettled =
    mention &&
    request('suggest', { trigger: mention.trigger, query: mention.query }).then((suggestions) => {
      if (latest === mention) offer.value = suggestions?.length ? { mention, suggestions, active: 0 } : undefined;
    });
}

export function moveActive(by: number): void {
  const { active, suggestions } = offer.value!;
  offer.value = { ...offer.value!, active: (active + by + suggestions.length) % suggestions.length };
}

export function Suggestions({ onChoose }: { onChoose: (position: number) => void }) {
  if (!offer.value) return null;
  const { suggestions, active } = offer.value;
  return (
    <ul id="suggestions" class="plain popup" role="listbox" aria-label="Suggestions">
      {suggestions.map(({ kind, name, description }, i) => (
        <li
          key={`${kind} ${name}`}
          id={`suggestion-${i}`}
          class="line"
          role="option"
          title={description ? `${name}\n${description}` : name}
          aria-selected={i === active}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => onChoose(i)}
        >
          <Icon name={ICONS[kind]} />
          <Name kind={kind} name={name} description={description} />
        </li>
      ))}
    </ul>
  );
}

/** A file's own name comes first, since a narrow list would cut it off the end of its path. */
function Name({ kind, name, description }: Suggestion) {
  const split = kind === 'file' || kind === 'folder' ? name.slice(0, -1).lastIndexOf('/') + 1 : 0;
  return (
    <>
      <span class="clipped name">{name.slice(split)}</span>{' '}
      <span class="muted small grow clipped">{name.slice(0, split) || description}</span>
    </>
  );
}
