import type { CallItem } from '../protocol/items';
import { ApprovalCard } from './approval';
import { Arguments } from './arguments';
import { Icon } from './icon';
import { activity, progress } from './state';

const STATES = {
  waiting: { icon: 'clock', label: 'Waiting' },
  running: { icon: 'loading', label: 'Running' },
  ok: { icon: 'check', label: 'Done' },
  error: { icon: 'error', label: 'Failed' },
  denied: { icon: 'circle-slash', label: 'Denied' },
  stopped: { icon: 'debug-stop', label: 'Stopped' },
};

export function CallCard({ call }: { call: CallItem }) {
  const { running, questions } = activity.value;
  const question = questions.filter((open) => open.kind === 'approval').find(({ callId }) => callId === call.id);
  if (question) return <ApprovalCard key={question.id} question={question} />;

  const state = !running && !call.result ? 'stopped' : call.state;
  return (
    <details class={`call ${state}`}>
      <summary>
        <Icon name={STATES[state].icon} spin={state === 'running'} />
        <span class="name">{call.tool}</span>
        <span class="muted server">{call.server}</span>
        <span class="muted outcome">{(state === 'running' && progress.value[call.id]) || STATES[state].label}</span>
      </summary>
      <Arguments input={call.input} />
      {call.loaded && <p>Loaded {call.loaded.map(({ name }) => name).join(', ')}</p>}
      {call.result?.map((block, i) => (
        <pre key={i}>{block.type === 'text' ? block.text : `[${block.mediaType}]`}</pre>
      ))}
      {call.reason && <p class="muted">{call.reason}</p>}
    </details>
  );
}
