import { useRef } from 'preact/hooks';
import { FILE_TOOL, labelOf } from '../../protocol/labels';
import type { Approval, OpenQuestion } from '../../protocol/questions';
import { CallInput } from '../content/call-input';
import { Diff } from '../content/diff';
import { Fold } from '../controls';
import { fileName, visible } from '../format';
import { answer, Card, deliberately } from './card';
import { Offers } from './offers';

export function ApprovalCard({ question }: { question: Approval & OpenQuestion }) {
  const { id, callId, input, preview, reason, change, offers } = question;
  const denial = useRef<HTMLInputElement>(null);
  const allow = deliberately(() => answer(id, { accepted: true }));
  const deny = () => answer(id, { accepted: false, reason: denial.current!.value });
  function denyOnEnter(event: KeyboardEvent) {
    if (event.key !== 'Enter' || event.isComposing) return;
    event.preventDefault();
    deny();
  }
  const buttons = (
    <>
      <div class="buttons">
        <button class="primary" onClick={allow}>
          Allow once
        </button>
        <button onClick={deliberately(deny)}>Deny</button>
        <input ref={denial} aria-label="Reason for Claude" placeholder="Why not?" onKeyDown={denyOnEnter} />
      </div>
      <Offers id={id} offers={offers} />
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

function Title(call: Approval) {
  const { server, tool, input, origin } = call;
  const file = !server && tool === FILE_TOOL && fileName(String(input.path));
  return (
    <>
      {file ? labelOf(call) : 'Run'} <strong>{visible(file || tool)}</strong>
      {server && [' on ', <strong>{visible(server)}</strong>]}
      {origin === 'app' && ' for its app'}?
    </>
  );
}
