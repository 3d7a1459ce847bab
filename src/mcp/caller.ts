import type { ChatScope } from '../tools/tool';

/** Whoever waits for a request. The server's questions go to its chat, and are declined if it has none. */
export interface Caller {
  readonly signal: AbortSignal;
  readonly chat?: ChatScope;
  readonly progress?: (text: string) => void;
}
