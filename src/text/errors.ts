/** An error's message followed by its causes, since "fetch failed" alone helps nobody. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const cause: unknown = error instanceof AggregateError ? error.errors[0] : error.cause;
  const detail = cause === undefined ? '' : describeError(cause);
  if (error.message.includes(detail)) return error.message;
  return error.message ? `${error.message.replace(/\.$/, '')}: ${detail}` : detail;
}
