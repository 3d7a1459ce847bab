const HALF_PAIR_AT_END = /[\uD800-\uDBFF]$/;
const HALF_PAIR_AT_START = /^[\uDC00-\uDFFF]/;

/** At most the first `length` characters, never ending inside a surrogate pair. */
export function head(text: string, length: number): string {
  return text.slice(0, length).replace(HALF_PAIR_AT_END, '');
}

/** At most the last `length` characters, never starting inside a surrogate pair. */
export function tail(text: string, length: number): string {
  return text.slice(Math.max(0, text.length - length)).replace(HALF_PAIR_AT_START, '');
}

/** `text`, or its start and an ellipsis. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${head(text, length - 1)}…`;
}
