import { useEffect, useState } from 'preact/hooks';
import type { TabMessage, TabState, Wish } from '../../protocol/apps';
import { visible } from '../format';

/** An app could withdraw a wish and make another just as the user clicks. */
const READING_MS = 700;

const WISHES = {
  network: { asks: 'wants to use the network', yes: 'Allow in this workspace', no: 'Open offline' },
  link: { asks: 'wants to open a link', yes: 'Open link', no: 'Dismiss' },
  message: { asks: 'suggests a message', yes: 'Add to draft', no: 'Dismiss' },
};

type Tell = (message: TabMessage) => void;

/** Patchbay's part of the tab. Its buttons are in a row that is always there, so never where the app has drawn. */
export function Bar({ state, tell }: { state: TabState; tell: Tell }) {
  const { server, reach, wish, awaitsApproval, problem } = state;
  const network = reach.length > 0 ? `may reach ${reach.join(', ')}` : 'may not use the network';
  const status = wish ? WISHES[wish.kind].asks : awaitsApproval ? 'waits for your approval' : network;
  return (
    <div class={wish || awaitsApproval ? 'bar asking' : 'bar'}>
      <div class="line">
        <p class="grow clipped" role="status" title={network}>
          The app of <strong>{visible(server)}</strong> {problem ? 'is not running' : status}
        </p>
        {wish && <Choice key={wish.id} wish={wish} tell={tell} />}
        {!wish && awaitsApproval && <button onClick={() => tell({ type: 'showChat' })}>Show chat</button>}
      </div>
      {wish && <pre tabIndex={0}>{visible(wish.text)}</pre>}
      {problem && <p role="alert">{visible(problem)}</p>}
    </div>
  );
}

function Choice({ wish: { id, kind }, tell }: { wish: Wish & { id: number }; tell: Tell }) {
  const [isArmed, setArmed] = useState(false);
  useEffect(() => void setTimeout(setArmed, READING_MS, true), []);
  return (
    <>
      <button class="primary" disabled={!isArmed} onClick={() => tell({ type: 'answer', id, accepted: true })}>
        {WISHES[kind].yes}
      </button>
      <button onClick={() => tell({ type: 'answer', id, accepted: false })}>{WISHES[kind].no}</button>
    </>
  );
}
