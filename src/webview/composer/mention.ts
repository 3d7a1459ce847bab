/** A word at the cursor that begins with `@` or `#`, or with `/` at the very start. */
export interface Mention {
  trigger: '@' | '/' | '#';
  query: string;
  start: number;
  end: number;
}

const LONGEST = 200;

export function mentionAt(text: string, cursor: number): Mention | undefined {
  const word = text
    .slice(Math.max(0, cursor - LONGEST), cursor)
    .split(/\s/)
    .at(-1)!;
  const start = cursor - word.length;
  const [trigger, query] = [word[0], word.slice(1)];
  // `#12` is an issue, not a tool.
  const isMention = trigger === '@' || (trigger === '#' && !/^\d+$/.test(query)) || (trigger === '/' && start === 0);
  return isMention ? { trigger, query, start, end: cursor } : undefined;
}
