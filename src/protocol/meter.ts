/** What a chat's context holds and what the chat has cost. */
export interface Meter {
  /** The API's last count, plus an estimate of what was added since. */
  contextTokens: number;
  /** Unknown until the first request. */
  windowTokens?: number;
  /** Estimates, scaled to add up to `contextTokens`. */
  parts: { name: string; tokens: number }[];
  /** The definitions that search has kept out of the context. */
  savedTokens: number;
  /** The share of all prompt tokens that came from the cache, from 0 to 1. */
  cacheHits: number;
  /** An estimate. Undefined once a model with an unknown price has been used. */
  dollars?: number;
}
