import { useSignal } from '@preact/signals';
import type { Answer, Approval, OpenQuestion } from '../protocol/questions';
import { Arguments, visible } from './arguments';
import { request } from './extension';
import { Icon } from './icon';

/** Never takes focus, so no keystroke meant for something else can answer it. */
export function ApprovalCard({ question }: { question: Approval & OpenQuestion }) {
  const { id, server, tool, input, reason, change, offers } = question;
  const denial = useSignal('');
  const reply = (answer: Answer) => void request('answer', { questionId: id, answer });
  return (
    <section class="card approval" aria-label={`Approve ${tool}`}>
      <h2>
        <Icon name="shield" />
        <span>
          Run <strong>{visible(tool)}</strong>
          {server && (
            <>
              {' '}
              on <strong>{visible(server)}</strong>
            </>
          )}
          ?
        </span>
      </h2>
      <Arguments input={input} />
      <p class="muted">{reason}</p>
      {change && (
        <details>
          <summary>What changed</summary>
          <pre aria-label="Before">{change.before}</pre>
          <pre aria-label="Now">{change.after}</pre>
        </details>
      )}
      <div class="buttons">
        <button class="primary" onClick={() => reply({ accepted: true })}>
          Allow once
        </button>
        {offers.map(({ label, detail }, offer) => (
          <button key={label} title={detail} onClick={() => reply({ accepted: true, offer })}>
            {label}
          </button>
        ))}
      </div>
      <div class="buttons">
        <input
          aria-label="Reason for Claude"
          placeholder="Reason for Claude (optional)"
          onInput={(event) => (denial.value = event.currentTarget.value)}
        />
        <button onClick={() => reply({ accepted: false, reason: denial.value })}>Deny</button>
      </div>
    </section>
  );
}
