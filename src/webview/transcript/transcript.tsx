import { useComputed } from '@preact/signals';
import { useMemo } from 'preact/hooks';
import type { Summary } from '../../protocol/updates';
import { Fold, Icon } from '../controls';
import { activity, page, streaming } from '../state';
import { CallCard, Edits } from './call';
import { Notice, Reply, Thinking, UserMessage } from './messages';
import { arrange, type ItemRow, type Row } from './rows';

export function Transcript() {
  const rows = useComputed(() => arrange(page.value)).value;
  const end = page.value.start + page.value.summaries.length;
  // The same elements are not looked at again, so a delta costs the same in a chat of any length.
  const settled = useMemo(() => rows.map((row) => renderRow(row, end)), [rows]);
  // A reply keeps its key when it settles, and so keeps what the reader opened in it.
  const arriving = streaming.value.map((summary, i) => (
    <Item key={end + i} row={{ kind: 'item', index: end + i, summary, inner: [] }} arriving />
  ));
  return <>{[...settled, ...arriving]}</>;
}

function renderRow(row: Row, end: number) {
  switch (row.kind) {
    case 'item':
      return <Item key={row.index} row={row} isLast={row.index === end - 1} />;
    case 'edits':
      return <Edits key={`${row.turn} ${row.files[0]}`} turn={row.turn} files={row.files} />;
    case 'run': {
      const summary = (
        <>
          <Icon name="check-all" />
          <span class="name">{row.calls.length} calls</span>
          <span class="muted grow clipped">{[...new Set(row.calls.map(({ label }) => label))].join(', ')}</span>
        </>
      );
      return (
        <Fold key={`run ${row.index}`} class="call run" summary={summary}>
          {() => row.rows.map((inner) => <Item key={inner.index} row={inner} />)}
        </Fold>
      );
    }
  }
}

function Item({ row, arriving = false, isLast = false }: { row: ItemRow; arriving?: boolean; isLast?: boolean }) {
  const { summary, index, inner } = row;
  return (
    <>
      {useMemo(() => renderSummary(summary, index, arriving, isLast), [summary, arriving, isLast])}
      {inner.length > 0 && (
        <div class="inner">
          {inner.map((call) => (
            <Item key={call.index} row={call} />
          ))}
        </div>
      )}
    </>
  );
}

function renderSummary(summary: Summary, index: number, arriving: boolean, isLast: boolean) {
  switch (summary.kind) {
    case 'user':
      return <UserMessage message={summary} index={index} />;
    case 'text':
      return <Reply reply={summary} arriving={arriving} />;
    case 'thinking':
      return <Thinking text={summary.text} arriving={arriving} />;
    case 'call':
      return <CallCard call={summary} index={index} />;
    case 'notice':
      return <Notice notice={summary} isLast={isLast} />;
  }
}

/** What the turn is doing, in sight and for screen readers. */
export function Status() {
  const { running, status, questions } = activity.value;
  const last = page.value.summaries.at(-1);
  const working = running && questions.length === 0;
  if (working || status) {
    return (
      <p class="muted line" role="status">
        {working && <Icon name="loading" />} {status ?? 'Working…'}
      </p>
    );
  }
  const outcome = last?.kind === 'notice' && last.level === 'error' ? 'The turn failed.' : 'Claude has finished.';
  return (
    <p class="unseen" role="status">
      {questions.length > 0 ? 'A question waits for you, just above the text box.' : last && outcome}
    </p>
  );
}
