import { clip } from '../text/clip';
import { count, estimateTokens } from '../text/count';
import type { Skill } from './discovery';

const TOKENS_EACH = 50;
const TOKENS_IN_ALL = 1_500;
const SURCHARGE_OUTSIDE_ASCII = 0.7;

/** What Claude is told of skills that it has not loaded. */
export function listing(skills: readonly Skill[]): string {
  if (skills.length === 0) return 'There are no skills now.';
  let spent = 0;
  const lines = skills.map(line).filter((text) => (spent += tokens(text)) <= TOKENS_IN_ALL);
  const unlisted = skills.length - lines.length;
  return [
    'Skills. Before a task that one of them fits, load it with use_skill.',
    ...lines,
    ...(unlisted > 0 ? [`Tool search finds ${count(unlisted, 'other skill')}.`] : []),
  ].join('\n');
}

function line({ name, description }: Skill): string {
  const whole = `${name}: ${description}`;
  let length = Math.min(whole.length, TOKENS_EACH * 4);
  while (tokens(clip(whole, length)) > TOKENS_EACH) length--;
  return clip(whole, length);
}

/** Outside ASCII a token covers far fewer bytes, so those count for more. */
function tokens(text: string): number {
  const foreignBytes = Buffer.byteLength(text.replace(/[ -~]/g, ''));
  return estimateTokens({ length: Buffer.byteLength(`${text}\n`) + foreignBytes * SURCHARGE_OUTSIDE_ASCII });
}
