import { useSignal } from '@preact/signals';
import type { Approval, OpenQuestion } from '../../protocol/questions';
import { visible } from '../format';
import { answer, deliberately } from './card';

/** The wider grants. Beneath them stands the rule that the one under the pointer or the focus would save. */
export function Offers({ id, offers }: Pick<Approval & OpenQuestion, 'id' | 'offers'>) {
  const shown = useSignal(0);
  if (offers.length === 0) return null;
  return (
    <div class="offers">
      <div class="buttons">
        {offers.map(({ label }, offer) => (
          <button
            key={offer}
            class="link"
            aria-describedby={`${id}-${offer}`}
            data-shown={offer === shown.value}
            onPointerEnter={() => (shown.value = offer)}
            onFocus={() => (shown.value = offer)}
            onClick={deliberately(() => answer(id, { accepted: true, offer }))}
          >
            {visible(label)}
          </button>
        ))}
      </div>
      <div class="rules muted small" tabIndex={0}>
        {offers.map(({ detail }, offer) => (
          <p key={offer} id={`${id}-${offer}`} data-shown={offer === shown.value}>
            {visible(detail)}
          </p>
        ))}
      </div>
    </div>
  );
}
