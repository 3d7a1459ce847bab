import { useSignal } from '@preact/signals';
import type { ServerRow, ToolFinding, TrafficLine } from '../../protocol/inspector';
import { TextOrTree } from '../content/json';
import { Fold, Icon, IconButton } from '../controls';
import { duration, visible } from '../format';
import { isEditorShortcut } from '../keys';
import { useFetched } from '../use-fetched';
import { ask, selected, servers, trafficChanges } from './state';

const FINDINGS_AT_ONCE = 100;
const TABS = ['Traffic', 'Findings'] as const;

/** One server's state, traffic and findings, under the tool as the editor's own panel is under a file. */
export function ServerPane({ server: { name: server, state, reason } }: { server: ServerRow }) {
  const shown = useSignal<(typeof TABS)[number]>('Traffic');
  const findings = useFetched(() => ask('findings', { server }), [servers.value]);

  function onKeyDown(event: KeyboardEvent) {
    if (!['ArrowLeft', 'ArrowRight'].includes(event.key) || isEditorShortcut(event)) return;
    event.preventDefault();
    shown.value = TABS.find((tab) => tab !== shown.value)!;
    document.getElementById(shown.value)!.focus();
  }

  return (
    <aside class="server" aria-label={`Server ${server}`}>
      <div class="line bar">
        <div role="tablist" class="line" onKeyDown={onKeyDown}>
          {TABS.map((tab) => (
            <button
              key={tab}
              id={tab}
              role="tab"
              aria-selected={tab === shown.value}
              tabIndex={tab === shown.value ? 0 : -1}
              onClick={() => (shown.value = tab)}
            >
              {tab} {tab === 'Findings' && !!findings?.length && <span class="badge">{findings.length}</span>}
            </button>
          ))}
        </div>
        <span class="muted small grow clipped">
          {visible(server)} · {state}
        </span>
        <IconButton icon="clear-all" label="Clear traffic" onClick={() => ask('clearTraffic', { server })} />
        <IconButton icon="output" label="Show log" onClick={() => ask('showLog', { server })} />
        <IconButton icon="debug-restart" label="Restart server" onClick={() => ask('restart', { server })} />
      </div>
      {reason && (
        <pre class="reason" role="alert" tabIndex={0}>
          {reason}
        </pre>
      )}
      <div role="tabpanel" class={shown.value.toLowerCase()} aria-labelledby={shown.value} tabIndex={0}>
        {shown.value === 'Traffic' ? <Traffic server={server} /> : findings && <Findings findings={findings} />}
      </div>
    </aside>
  );
}

function Traffic({ server }: { server: string }) {
  const lines = useFetched(() => ask('traffic', { server }), [trafficChanges.value]);
  return (
    <div>
      {lines?.length === 0 && <p class="muted">Messages to and from the server show here, with secrets masked.</p>}
      {lines?.map((line) => (
        <Fold key={line.id} summary={<Summary {...line} />}>
          {() => <Message id={line.id} />}
        </Fold>
      ))}
    </div>
  );
}

function Summary({ time, direction, method, kind, milliseconds }: TrafficLine) {
  return (
    <>
      <span class="muted small time">{new Date(time).toLocaleTimeString('en-GB')}</span>
      <Icon name={kind === 'error' ? 'error' : direction === 'sent' ? 'arrow-right' : 'arrow-left'} />
      <span class="unseen">{direction}</span>
      <span class="clipped">{visible(method)}</span>
      <span class="muted small grow clipped">
        {kind}
        {milliseconds !== undefined && ` · ${duration(milliseconds)}`}
      </span>
    </>
  );
}

function Message({ id }: { id: number }) {
  const json = useFetched(() => ask('message', { id }), []);
  return json ? <TextOrTree text={json} /> : null;
}

function Findings({ findings }: { findings: ToolFinding[] }) {
  const limit = useSignal(FINDINGS_AT_ONCE);
  if (findings.length === 0) return <p class="muted">The checks found nothing to change in its definitions.</p>;
  return (
    <>
      {findings.slice(0, limit.value).map(({ name, tool, message }, i) => (
        <div key={i} class="notice">
          <Icon name={name ? 'warning' : 'error'} />
          <p>
            {name ? (
              <button class="link" onClick={() => (selected.value = name)}>
                {visible(tool)}
              </button>
            ) : (
              <strong>{visible(tool)}</strong>
            )}{' '}
            {visible(message)}
          </p>
        </div>
      ))}
      {findings.length > limit.value && (
        <button class="link" onClick={() => (limit.value += FINDINGS_AT_ONCE)}>
          Show more ({findings.length - limit.value} left)
        </button>
      )}
    </>
  );
}
