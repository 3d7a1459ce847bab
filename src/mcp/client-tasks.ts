import { randomUUID } from 'node:crypto';
import { ProtocolError, ProtocolErrorCode, type Result } from '@modelcontextprotocol/client';

const KEPT = 100;
const POLL_MS = 500;

interface Task {
  state: { taskId: string; status: string; createdAt: string; lastUpdatedAt: string; ttl: null; pollInterval: number };
  answer: Promise<Result>;
  withdrawal: AbortController;
}

/** Questions that a server of 2025-11-25 puts as tasks: it gets an id at once, and polls for the answer. */
export class ClientTasks {
  readonly #tasks = new Map<string, Task>();

  start(ask: (withdrawn: AbortSignal) => Promise<Result>): Result {
    const [taskId, now] = [randomUUID(), new Date().toISOString()];
    const state = { taskId, status: 'working', createdAt: now, lastUpdatedAt: now, ttl: null, pollInterval: POLL_MS };
    const withdrawal = new AbortController();
    const task = { state, withdrawal, answer: ask(withdrawal.signal) };
    task.answer.then(
      () => end(task, 'completed'),
      () => end(task, 'failed'),
    );
    this.#tasks.set(taskId, task);
    if (this.#tasks.size > KEPT) this.#tasks.delete(this.#tasks.keys().next().value!);
    return { task: state };
  }

  get(taskId: string): Result {
    return this.#find(taskId).state;
  }

  result(taskId: string): Promise<Result> {
    return this.#find(taskId).answer;
  }

  cancel(taskId: string): Result {
    const task = this.#find(taskId);
    end(task, 'cancelled');
    task.withdrawal.abort();
    return task.state;
  }

  #find(taskId: string): Task {
    const task = this.#tasks.get(taskId);
    if (!task) throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'There is no such task.');
    return task;
  }
}

function end(task: Task, status: string): void {
  if (task.state.status === 'working') task.state = { ...task.state, status, lastUpdatedAt: new Date().toISOString() };
}
