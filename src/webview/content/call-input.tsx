import type { Preview } from '../../protocol/items';
import { Fold, IconButton } from '../controls';
import { request } from '../extension';
import { visible } from '../format';
import { setup } from '../state';
import { Diff } from './diff';

/** What a call does: its preview if it has one, and every argument that the preview does not show. */
export function CallInput({ callId, input, preview }: { callId: string; input: unknown; preview?: Preview }) {
  const entries: [string, unknown][] = Object.entries(input ?? {});
  if (!preview) return entries.length > 0 ? <Arguments entries={entries} /> : <p class="muted">No arguments</p>;
  if (preview.kind === 'command') {
    const others = entries.filter(([, value]) => value !== preview.text);
    return (
      <>
        <pre tabIndex={0}>{visible(preview.text)}</pre>
        {preview.cwd && <p class="muted small">in {place(preview.cwd)}</p>}
        {others.length > 0 && <Arguments entries={others} />}
      </>
    );
  }
  return (
    <>
      <div class="line">
        <span class="grow small">{place(preview.path)}</span>
        <IconButton icon="diff" label="Open diff" onClick={() => request('showDiff', { callId })} />
      </div>
      <Diff {...preview} />
      <Fold class="muted small" summary="Arguments">
        {() => <Arguments entries={entries} />}
      </Fold>
    </>
  );
}

/** A path in the workspace is given from there, and any other in full. */
function place(path: string): string {
  const folder = setup.value?.folder;
  if (path === folder) return 'the workspace folder';
  const isInside = folder && path.startsWith(folder) && /[\\/]/.test(path.charAt(folder.length));
  return visible(isInside ? path.slice(folder.length + 1) : path);
}

/** Strings are shown as they are, line breaks included. */
function Arguments({ entries }: { entries: [string, unknown][] }) {
  return (
    <dl class="well arguments" tabIndex={0} aria-label="Arguments">
      {entries.map(([key, value]) => (
        <div key={key}>
          <dt>{visible(key)}</dt>
          <dd>{visible(typeof value === 'string' && value ? value : JSON.stringify(value, null, 2))}</dd>
        </div>
      ))}
    </dl>
  );
}
