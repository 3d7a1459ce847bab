import { useSignal } from '@preact/signals';
import { Fold } from '../controls';
import { plural } from '../format';

const SHOWN_AT_ONCE = 100;

/** A tool's text: as a tree if it is JSON, else as it is. */
export function TextOrTree({ text }: { text: string }) {
  const value = parseTree(text);
  if (!value) return <pre tabIndex={0}>{text}</pre>;
  return (
    <div class="well json" tabIndex={0}>
      <Members of={value} isRoot />
    </div>
  );
}

function parseTree(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text, keepDigits as (key: string, value: unknown) => unknown);
    return isBranch(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** A long id would be rounded as a number. */
function keepDigits(_key: string, value: unknown, { source }: { source: string }): unknown {
  return typeof value === 'number' && /^-?\d{16,}$/.test(source) ? BigInt(source) : value;
}

const isBranch = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && Object.keys(value).length > 0;

function Members({ of, isRoot = false }: { of: object; isRoot?: boolean }) {
  const limit = useSignal(SHOWN_AT_ONCE);
  const members: [string, unknown][] = Object.entries(of);
  return (
    <>
      {members.slice(0, limit.value).map(([name, value]) => (
        <Member key={name} name={name} value={value} startsOpen={isRoot && members.length <= 3} />
      ))}
      {members.length > limit.value && (
        <button class="link" onClick={() => (limit.value += SHOWN_AT_ONCE)}>
          Show more ({members.length - limit.value} left)
        </button>
      )}
    </>
  );
}

function Member({ name, value, startsOpen }: { name: string; value: unknown; startsOpen: boolean }) {
  const label = <span class="hljs-attr">{name}: </span>;
  if (!isBranch(value)) {
    return (
      <div>
        {label}
        <span class={typeof value === 'string' ? 'hljs-string' : 'hljs-number'}>
          {typeof value === 'bigint' ? String(value) : JSON.stringify(value)}
        </span>
      </div>
    );
  }
  const size = plural(Object.keys(value).length, Array.isArray(value) ? 'item' : 'field');
  return (
    <Fold summary={[label, <span class="muted">{size}</span>]} startsOpen={startsOpen}>
      {() => <Members of={value} />}
    </Fold>
  );
}
