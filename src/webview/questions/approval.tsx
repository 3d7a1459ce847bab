import { useRef } from 'preact/hooks';
import type { Approval, OpenQuestion } from '../../protocol/questions';
import { CallInput } from '../content/call-input';
import { Diff } from '../content/diff';
import { Fold } from '../controls';
import { fileName, visible } from '../format';
import { answer, Card, deliberately } from './card';

export function ApprovalCard({ question }: { question: Approval & OpenQuestion }) {
  const { id, callId, input, preview, reason, change, offers } = question;
  const denial = useRef<HTMLInputElement>(null);
  const allow = (offer?: number) => deliberately(() => answer(id, { accepted: true, offer }));
  const deny = deliberately(() => answer(id, { accepted: false, reason: denial.current!.value }));
  const buttons = (
    <>
      <div class="buttons">
        <button class="primary" onClick={allow()}>
          Allow once
        </button>
        <button onClick={deny}>Deny</button>
        <input ref={denial} aria-label="Reason for Claude" placeholder="Why not? (optional)" />
      </div>
      <div class="offers">
        {offers.map(({ label, detail }, i) => (
          <button key={i} class="quiet" aria-label={label} aria-describedby={`${id}-${i}`} onClick={allow(i)}>
            <span class="label">{visible(label)}</span>
            <span id={`${id}-${i}`} class="muted small">
              {visible(detail)}
            </span>
          </button>
        ))}
      </div>
    </>
  );
  return (
    <Card icon="shield" title={<Title {...question} />} buttons={buttons}>
      <CallInput callId={callId} input={input} preview={preview} />
      <p class="muted small">{visible(reason)}</p>
      {change && (
        <Fold summary="What changed" startsOpen>
          {() => <Diff before={`${change.before}\n`} after={`${change.after}\n`} />}
        </Fold>
      )}
    </Card>
  );
}

function Title({ server, tool, preview, origin }: Approval) {
  const isEdit = !server && preview?.kind === 'diff';
  return (
    <>
      {isEdit ? 'Edit' : 'Run'} <strong>{visible(isEdit ? fileName(preview.path) : tool)}</strong>
      {server && [' on ', <strong>{visible(server)}</strong>]}
      {origin === 'app' && ' for its app'}?
    </>
  );
}
