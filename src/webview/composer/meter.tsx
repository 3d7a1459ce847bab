import { command } from '../extension';
import { money, plural, roughly } from '../format';
import { activity, meter } from '../state';

const percent = (share: number) => `${Math.round(share * 100)}%`;

export function Meter() {
  if (!meter.value?.contextTokens) return null;
  const { contextTokens, windowTokens, parts, savedTokens, cacheHits, dollars } = meter.value;
  const cost = dollars === undefined ? undefined : money(dollars);
  return (
    <>
      <button class="quiet small" popovertarget="meter" title="Context and cost">
        {[plural(contextTokens, 'token'), cost].filter(Boolean).join(' · ')}
      </button>
      <div id="meter" class="popup menu" popover="auto">
        <dl class="figures">
          <dt>
            <strong>Context</strong>
          </dt>
          <dd>
            {roughly(contextTokens)} {windowTokens && `of ${roughly(windowTokens)}`}
          </dd>
          {parts
            .filter(({ tokens }) => tokens > 0)
            .toSorted((a, b) => b.tokens - a.tokens)
            .map(({ name, tokens }) => [
              <dt class="part" style={{ '--share': percent(tokens / contextTokens) }}>
                {name}
              </dt>,
              <dd>{roughly(tokens)}</dd>,
            ])}
        </dl>
        <dl class="figures">
          <dt>Saved by tool search</dt>
          <dd>{roughly(savedTokens)}</dd>
          <dt>Cache hits</dt>
          <dd>{percent(cacheHits)}</dd>
          <dt>Estimated cost</dt>
          <dd>{cost ?? 'unknown'}</dd>
        </dl>
        <button popovertarget="meter" disabled={activity.value.running} onClick={command('compact')}>
          Compact now
        </button>
      </div>
    </>
  );
}
