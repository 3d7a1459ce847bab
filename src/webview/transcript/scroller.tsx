import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Icon } from '../controls';
import { request } from '../extension';
import { chatId, following, page } from '../state';

const SLACK_PX = 8;
const NEAR_TOP_PX = 200;

/** Follows new output only while the reader is at the bottom. Otherwise it holds still and offers a jump. */
export function Scroller({ children }: { children: ComponentChildren }) {
  const main = useRef<HTMLElement>(null);
  const lastTop = useRef(0);
  /** Where the reader was, measured from the end, when earlier items were put in above. */
  const heldFromEnd = useRef<number>(undefined);
  const { start, summaries } = page.value;

  function settle() {
    const view = main.current!;
    if (view.scrollHeight - view.scrollTop - view.clientHeight < SLACK_PX) following.value = true;
    else if (view.scrollTop < lastTop.current) following.value = false;
    if (view.scrollTop < Math.min(lastTop.current, NEAR_TOP_PX) && !following.value) void showEarlier();
    lastTop.current = view.scrollTop;
  }

  function jump() {
    const view = main.current!;
    view.scrollTop = page.value.summaries.length > 0 ? view.scrollHeight : 0;
    lastTop.current = view.scrollTop;
    following.value = true;
  }

  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => (following.value ? jump() : settle()));
    observer.observe(main.current!);
    observer.observe(main.current!.firstElementChild!);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    if (heldFromEnd.current) main.current!.scrollTop = main.current!.scrollHeight - heldFromEnd.current;
    else if (following.value) jump();
    heldFromEnd.current = undefined;
  }, [start, chatId.value, following.value]);

  async function showEarlier() {
    const [id, before] = [chatId.value, page.value.start];
    const earlier = before > 0 && (await request('earlier', { chatId: id, before }));
    if (!earlier || page.value.start !== before || chatId.value !== id) return;
    heldFromEnd.current = main.current!.scrollHeight - main.current!.scrollTop;
    page.value = { start: earlier.start, summaries: [...earlier.summaries, ...page.value.summaries] };
  }

  /** What the reader opens stays under the pointer. */
  function holdOnOpening({ target }: MouseEvent) {
    if ((target as Element).closest('details:not([open]) > summary')) following.value = false;
  }

  return (
    <div class="scroller">
      <main ref={main} tabIndex={0} aria-label="Transcript" onScroll={settle} onClick={holdOnOpening}>
        <div class="transcript column">
          {start > 0 && (
            <button class="earlier" onClick={showEarlier}>
              Show earlier
            </button>
          )}
          {children}
        </div>
      </main>
      {!following.value && summaries.length > 0 && (
        <button class="jump icon" aria-label="Jump to latest" title="Jump to latest" onClick={jump}>
          <Icon name="arrow-down" />
        </button>
      )}
    </div>
  );
}
