/** Characters that reorder or hide text could make a card show something other than what will run. */
const INVISIBLE = /[^\P{C}\n\t]/gu;

export function visible(text: string): string {
  return text.replace(INVISIBLE, (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`);
}

/** A call's arguments, complete. Strings are shown as they are, line breaks included. */
export function Arguments({ input }: { input: unknown }) {
  const entries = Object.entries(input ?? {});
  if (entries.length === 0) return <p class="muted">No arguments</p>;
  return (
    <dl class="arguments" tabIndex={0} aria-label="Arguments">
      {entries.map(([key, value]) => (
        <div key={key}>
          <dt>{visible(key)}</dt>
          <dd>{visible(typeof value === 'string' && value ? value : JSON.stringify(value, null, 2))}</dd>
        </div>
      ))}
    </dl>
  );
}
