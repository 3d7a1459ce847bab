import type { CallSummary } from '../../protocol/updates';
import { CallInput } from '../content/call-input';
import { StoredImage } from '../content/image';
import { TextOrTree } from '../content/json';
import { Fold, Icon } from '../controls';
import { request } from '../extension';
import { duration, fileName, plural, roughly } from '../format';
import { activity, chatId, progress } from '../state';
import { useFetched } from '../use-fetched';

const STATES = {
  waiting: { icon: 'clock', label: 'Waiting' },
  running: { icon: 'loading', label: 'Running' },
  ok: { icon: 'check', label: 'Done' },
  error: { icon: 'error', label: 'Failed' },
  denied: { icon: 'circle-slash', label: 'Denied' },
  stopped: { icon: 'debug-stop', label: 'Interrupted' },
};

export function CallCard({ call, index }: { call: CallSummary; index: number }) {
  const { running, outsideCalls } = activity.value;
  const isAlive = call.origin ? outsideCalls?.includes(call.id) : running;
  const isOpen = call.state === 'waiting' || call.state === 'running';
  const state = isOpen && !isAlive ? 'stopped' : call.state;
  const { icon, label } = STATES[state];
  const time = state === 'ok' && call.milliseconds !== undefined && duration(call.milliseconds);
  const summary = (
    <>
      <Icon name={icon} />
      <span class="name">{call.label}</span>
      <span class="muted grow clipped">
        {[call.origin === 'app' ? 'from its view' : call.server, call.subject].filter(Boolean).join(' · ')}
      </span>
      <span class={time ? 'unseen' : 'muted small'}>{label}</span>
      {time && <span class="muted small">{time}</span>}
    </>
  );
  return (
    <>
      <Fold class={`call ${state}`} summary={summary}>
        {() => <Details call={call} index={index} />}
      </Fold>
      {state === 'running' && <Progress callId={call.id} />}
      {call.view && (
        <div class="under">
          <button onClick={() => request('openApp', { callId: call.id })}>Open app</button>
        </div>
      )}
      {!!call.loaded?.length && <Loaded tools={call.loaded} />}
      {call.images.map((image) => (
        <div key={image.blob} class="under">
          <StoredImage image={image} alt={`Image from ${call.tool}`} />
        </div>
      ))}
    </>
  );
}

function Details({ call, index }: { call: CallSummary; index: number }) {
  const details = useFetched(() => request('details', { chatId: chatId.value, index }), [call]);
  if (!details) return null;
  return (
    <>
      <CallInput callId={call.id} input={details.input} preview={details.preview} />
      {details.result?.map((block, i) => {
        if (block.type === 'text') return <TextOrTree key={i} text={block.text} />;
        return (
          block.type === 'document' && (
            <p key={i} class="muted">
              A PDF document
            </p>
          )
        );
      })}
      {call.reason && (
        <p class="muted small">
          <Icon name="shield" /> {call.reason}
        </p>
      )}
    </>
  );
}

function Progress({ callId }: { callId: string }) {
  const text = progress.value[callId]?.trimEnd();
  return text ? <pre class="under progress">{text.split('\n').slice(-6).join('\n')}</pre> : null;
}

function Loaded({ tools }: { tools: NonNullable<CallSummary['loaded']> }) {
  const cost = tools.reduce((sum, { tokens }) => sum + tokens, 0);
  const summary = `Loaded ${plural(tools.length, 'tool')} · ${plural(cost, 'token')}`;
  return (
    <Fold class="under muted small" summary={summary}>
      {() => (
        <ul class="plain">
          {tools.map(({ name, tokens }) => (
            <li key={name} class="line">
              <span class="grow">{name}</span> {roughly(tokens)}
            </li>
          ))}
        </ul>
      )}
    </Fold>
  );
}

export function Edits({ turn, files }: { turn: string; files: string[] }) {
  return (
    <div class="edits line">
      <div class="grow">
        <p class="clipped" title={files.join('\n')}>
          Changed {files.length === 1 ? fileName(files[0]!) : plural(files.length, 'file')}
        </p>
        <p class="muted small">Undo does not cover shell commands.</p>
      </div>
      <button disabled={activity.value.running} onClick={() => request('undoEdits', { turn })}>
        Undo edits
      </button>
    </div>
  );
}
