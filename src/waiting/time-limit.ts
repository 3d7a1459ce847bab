import { createContext, Script } from 'node:vm';

const LIMIT_MS = 1_000;
const call = new Script('work()');
let context: { work?: () => unknown } | undefined;

/** Interrupts synchronous work that runs away, as a server's regular expression can. Gives undefined if it did. */
export function withinASecond<T extends object>(work: () => T): T | undefined {
  context ??= createContext({});
  context.work = work;
  try {
    return call.runInContext(context, { timeout: LIMIT_MS }) as T;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  } finally {
    context.work = undefined;
  }
}
