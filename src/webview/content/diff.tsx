import { structuredPatch } from 'diff';
import { useMemo } from 'preact/hooks';
import { visible } from '../format';

const PATIENCE_MS = 200;
const KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'muted', '\\': 'muted' };

export function Diff({ before, after, firstLine = 1 }: { before: string; after: string; firstLine?: number }) {
  const runs = useMemo(() => groupBySign(patchLines(before, after, firstLine)), [before, after, firstLine]);
  return (
    <pre class="diff" tabIndex={0}>
      {runs.length === 0 && <div class="muted">No change</div>}
      {runs.map((lines, i) => (
        <div key={i} class={KINDS[lines[0]![0]!]}>
          {visible(lines.join('\n'))}
        </div>
      ))}
    </pre>
  );
}

function patchLines(before: string, after: string, firstLine: number): string[] {
  const patch = structuredPatch('', '', before, after, '', '', { context: 2, timeout: PATIENCE_MS });
  const signed = (sign: string, text: string) => text.split('\n').map((line) => sign + line);
  // Texts too unlike to compare in time are shown whole.
  if (!patch) return [...signed('-', before), ...signed('+', after)];
  return patch.hunks.flatMap(({ newStart, lines }) => [`@line ${newStart + firstLine - 1}`, ...lines]);
}

/** One element for each run of lines keeps a large diff light. */
function groupBySign(lines: string[]): string[][] {
  const runs: string[][] = [];
  for (const line of lines) {
    if (runs.at(-1)?.[0]![0] !== line[0]) runs.push([]);
    runs.at(-1)!.push(`${line[0]} ${line.slice(1).replace(/\r$/, '')}`);
  }
  return runs;
}
