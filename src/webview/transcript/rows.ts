import type { CallSummary, Page, Summary } from '../../protocol/updates';

const SHORTEST_RUN = 3;

export interface ItemRow {
  kind: 'item';
  /** The item's position in the transcript. */
  index: number;
  summary: Summary;
  /** The calls that this call made. */
  inner: ItemRow[];
}

export type Row =
  | ItemRow
  | { kind: 'run'; index: number; rows: ItemRow[]; calls: CallSummary[] }
  | { kind: 'edits'; index: number; turn: string; files: string[] };

/** Nests inner calls, folds runs of quiet ones, and follows each turn that changed files with a row to undo it. */
export function arrange(page: Page): Row[] {
  const rows: Row[] = [];
  let run: ItemRow[] = [];
  let edits: CallSummary[] = [];
  const endRun = () => {
    const calls = run.map(({ summary }) => summary).filter((summary) => summary.kind === 'call');
    rows.push(
      ...(calls.length >= SHORTEST_RUN ? [{ kind: 'run' as const, index: run[0]!.index, rows: run, calls }] : run),
    );
    run = [];
  };
  const endTurn = (index: number) => {
    for (const turn of new Set(edits.map((call) => call.turn!))) {
      const files = edits.filter((call) => call.turn === turn).map((call) => call.edited!);
      rows.push({ kind: 'edits', index, turn, files: [...new Set(files)] });
    }
    edits = [];
  };
  for (const row of nest(page)) {
    if (isQuiet(row)) run.push(row);
    else {
      endRun();
      if (row.summary.kind === 'user') endTurn(row.index);
      rows.push(row);
      edits.push(...editsIn(row));
    }
  }
  endRun();
  endTurn(page.start + page.summaries.length);
  return rows;
}

function nest({ start, summaries }: Page): ItemRow[] {
  const top: ItemRow[] = [];
  const calls = new Map<string | undefined, ItemRow>();
  for (const [i, summary] of summaries.entries()) {
    const row: ItemRow = { kind: 'item', index: start + i, summary, inner: [] };
    const parent = summary.kind === 'call' ? calls.get(summary.parent) : undefined;
    if (summary.kind === 'call') calls.set(summary.id, row);
    (parent?.inner ?? top).push(row);
  }
  return top;
}

/** Thinking, or a call that went well and has nothing to show. */
function isQuiet({ summary, inner }: ItemRow): boolean {
  if (summary.kind !== 'call') return summary.kind === 'thinking';
  const { state, edited, loaded, images, view } = summary;
  return state === 'ok' && !edited && !view && !loaded?.length && images.length === 0 && inner.length === 0;
}

function editsIn({ summary, inner }: ItemRow): CallSummary[] {
  return summary.kind === 'call' && summary.edited && summary.turn ? [summary] : inner.flatMap(editsIn);
}
