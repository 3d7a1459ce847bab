import { useSignal } from '@preact/signals';
import { useEffect, useRef } from 'preact/hooks';
import type { ToolRow } from '../../protocol/inspector';
import { visible } from '../format';
import { isEditorShortcut } from '../keys';
import { useFetched } from '../use-fetched';
import { ask, filter, query, selected, servers } from './state';

const PAGE = 200;
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 15, PageUp: -15 };
const JUMPS: Record<string, number> = { Home: -Infinity, End: Infinity };

/** The search box and the tools. Rows are fetched a page at a time, as the reader gets near the end. */
export function ToolList() {
  const limit = useSignal(PAGE);
  const search = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLUListElement>(null);
  const wanted = { server: filter.value, query: query.value, limit: limit.value };
  const found = useFetched(() => ask('list', wanted), [...Object.values(wanted), servers.value]);
  const { rows = [], total = 0 } = found ?? {};
  const position = rows.findIndex(({ name }) => name === selected.value);
  const active = position < 0 ? undefined : `tool-${position}`;
  const isRanked = query.value.trim() !== '';

  useEffect(() => search.current!.focus(), []);
  useEffect(() => list.current!.children[position]?.scrollIntoView({ block: 'nearest' }), [position]);
  useEffect(() => {
    limit.value = PAGE;
    list.current!.scrollTop = 0;
  }, [filter.value, query.value]);
  // A server that has just been chosen, or has just started, shows its first tool.
  useEffect(() => {
    if (!selected.value && filter.value && rows[0]?.server === filter.value) selected.value = rows[0].name;
  }, [found]);

  function onKeyDown(event: KeyboardEvent) {
    if (isEditorShortcut(event)) return;
    const step = STEPS[event.key] ?? (event.target === list.current ? JUMPS[event.key] : undefined);
    if (event.key === 'Enter' && !event.isComposing) {
      if (position < 0 && rows[0]) selected.value = rows[0].name;
      else document.querySelector<HTMLElement>('.tool form :is(textarea, input, select, button)')?.focus();
    } else if (step && rows.length > 0) {
      selected.value = rows[Math.min(Math.max(position + step, 0), rows.length - 1)]!.name;
    } else return;
    event.preventDefault();
  }

  function onScroll() {
    const { scrollTop, clientHeight, scrollHeight } = list.current!;
    if (rows.length < total && scrollTop + 2 * clientHeight > scrollHeight) limit.value = rows.length + PAGE;
  }

  const amount = `${total.toLocaleString('en-US')} ${total === 1 ? 'tool' : 'tools'}`;
  return (
    <nav class="tools" aria-label="Catalogue">
      <ServerChoice />
      <input
        ref={search}
        role="combobox"
        aria-label="Search as Claude does"
        placeholder="Search as Claude does"
        aria-controls="tools"
        aria-expanded="true"
        aria-activedescendant={active}
        value={query}
        onInput={(event) => (query.value = event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <p class="muted small" role="status">
        {found && (!isRanked ? amount : total > 0 ? 'Best matches of all tools' : 'No tool matches')}
      </p>
      <ul
        ref={list}
        id="tools"
        class="plain"
        role="listbox"
        aria-label="Tools"
        aria-activedescendant={active}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onScroll={onScroll}
      >
        {rows.map((row, i) => (
          <Row key={row.name} row={row} position={i} isSelected={i === position} />
        ))}
      </ul>
    </nav>
  );
}

function ServerChoice() {
  function choose(name: string) {
    [filter.value, selected.value, query.value] = [name || undefined, undefined, ''];
  }
  return (
    <select aria-label="Server" value={filter.value ?? ''} onChange={(event) => choose(event.currentTarget.value)}>
      <option value="">All tools</option>
      {servers.value.map(({ name }) => (
        <option key={name} value={name}>
          {visible(name)}
        </option>
      ))}
    </select>
  );
}

function Row({ row, position, isSelected }: { row: ToolRow; position: number; isSelected: boolean }) {
  const { name, tool, server = '', score } = row;
  const isRanked = score !== undefined;
  return (
    <li
      id={`tool-${position}`}
      role="option"
      aria-selected={isSelected}
      title={name}
      onClick={() => (selected.value = name)}
    >
      <span class="grow clipped">
        {visible(tool)} {(isRanked || !filter.value) && <span class="aside small">{visible(server)}</span>}
      </span>
      {isRanked && <span class="aside small score">{score.toFixed(2)}</span>}
    </li>
  );
}
