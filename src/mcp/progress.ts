import { clip } from '../text/clip';
import type { Redactor } from '../text/redactor';

const EVERY_MS = 100;
const LONGEST = 2_000;

/** Passes on a request's progress at a pace that a card can show, until `ended`. The latest text always gets through. */
export function paced(show: (text: string) => void, redactor: Redactor, ended: AbortSignal): (text: string) => void {
  let waiting: string | undefined;
  let pause: NodeJS.Timeout | undefined;
  const flush = () => {
    pause = undefined;
    if (waiting === undefined || ended.aborted) return;
    show(clip(redactor.mask(waiting), LONGEST));
    waiting = undefined;
    pause = setTimeout(flush, EVERY_MS);
  };
  return (text) => {
    waiting = text;
    if (!pause) flush();
  };
}
