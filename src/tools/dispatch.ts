import type { Policy, Proposal, Verdict } from '../permissions/policy';
import type { Preview } from '../protocol/items';
import { describeError } from '../text/errors';
import { readArguments } from './arguments';
import type { Catalogue } from './catalogue';
import type { Entry } from './entry';
import { cleanName } from './names';
import { ToolError, type ChatScope, type JsonObject, type PreparedCall, type ToolResult } from './tool';

export interface Call {
  id: string;
  /** The tool's name in the catalogue. */
  name: string;
  input: unknown;
  /** The call whose tool or view made this one. */
  parent?: string;
  /** Who made the call, if Claude did not. */
  origin?: 'app' | 'inspector';
}

export type Outcome = 'ok' | 'error' | 'denied' | 'stopped';

export interface ApprovalRequest {
  call: Call;
  proposal: Proposal;
  preview?: Preview;
  verdict: Extract<Verdict, { action: 'ask' }>;
}

export interface Decision {
  allowed: boolean;
  reason: string;
}

/** Whoever the calls are made for. It asks the user and keeps the record. */
export interface Caller {
  readonly chat: ChatScope;
  readonly signal: AbortSignal;
  received(call: Call): void;
  approve(request: ApprovalRequest): Promise<Decision>;
  decided(call: Call, decision: Decision): void;
  /** The call runs only if this returns. */
  starting(call: Call, preview?: Preview): void;
  progress(call: Call, text: string): void;
  /** Hides the secrets in a text. */
  mask(text: string): string;
  /** Called exactly once for each call received. */
  finished(call: Call, outcome: Outcome, result: ToolResult): Promise<void>;
}

interface Ready {
  entry: Entry;
  input: JsonObject;
  prepared: PreparedCall;
}

/** How long a stopped tool gets to hand in what it has so far. */
const LAST_WORDS_MS = 500;

class Denial extends ToolError {}

export const NEVER_RAN = new ToolError('This call never ran: the turn was stopped first.', 'later');
export const INTERRUPTED = new ToolError(
  'This call was stopped while running, so its outcome is unknown.',
  'check-first',
);

/** The one way to run a tool: validate, ask the policy, run, report. */
export class Dispatcher {
  constructor(
    private readonly catalogue: Catalogue,
    private readonly policy: Policy,
    private readonly caller: Caller,
  ) {}

  /** Calls that only read run together. Any other waits for those before it, and is prepared after earlier writes. */
  async dispatch(calls: readonly Call[]): Promise<ToolResult[]> {
    for (const call of calls) this.caller.received(call);
    const results: Promise<ToolResult>[] = [];
    const halted = new Set<string>();
    for (const call of calls) {
      const isStep = this.catalogue.get(call.name)?.tool.inSteps;
      const ready = halted.has(call.name) ? Promise.reject(afterFailedStep(call)) : this.#prepare(call);
      const parallel = (await ready.then(onlyReads, () => true)) && !isStep;
      if (!parallel) await Promise.allSettled(results);
      const result = this.#finish(call, ready);
      results.push(result);
      const failed = result.then(
        ({ isError }) => isError,
        () => true,
      );
      if (!parallel && (await failed) && isStep && !this.caller.signal.aborted) halted.add(call.name);
    }
    await Promise.allSettled(results);
    return Promise.all(results);
  }

  async #prepare(call: Call): Promise<Ready> {
    const entry = this.catalogue.get(call.name, call.origin);
    if (!entry) throw this.#unknownTool(call.name);
    const input = readArguments(entry, call.input);
    const prepared = await this.#untilStopped(async () => entry.tool.prepare(input, this.caller.chat), NEVER_RAN);
    return { entry, input, prepared };
  }

  async #finish(call: Call, ready: Promise<Ready>): Promise<ToolResult> {
    const [outcome, result] = await ready
      .then((first) => this.#authorise(call, first))
      .then((prepared) => this.#run(call, prepared))
      .then((answer): [Outcome, ToolResult] => [this.#outcomeOf(answer), answer], failure);
    await this.caller.finished(call, outcome, result);
    return result;
  }

  #outcomeOf({ isError }: ToolResult): Outcome {
    if (!isError) return 'ok';
    return this.caller.signal.aborted ? 'stopped' : 'error';
  }

  async #authorise(call: Call, { entry, input, prepared }: Ready): Promise<PreparedCall> {
    const { tool, fingerprint } = entry;
    const proposal = { tool, fingerprint, input, effects: prepared.effects, chat: this.caller.chat };
    const decision = await this.#untilStopped(() => this.#decide(call, proposal, prepared.preview), NEVER_RAN);
    this.caller.decided(call, decision);
    if (!decision.allowed) {
      throw new Denial(
        `This call was not run. ${decision.reason}\nGo on without it, or ask the user what to do.`,
        'never',
      );
    }
    await this.#untilStopped(async () => prepared.connect?.(this.caller.signal), NEVER_RAN);
    const unchanged = this.catalogue.get(call.name, call.origin)?.fingerprint === fingerprint;
    return unchanged ? prepared : this.#authorise(call, await this.#prepare(call));
  }

  async #decide(call: Call, proposal: Proposal, preview?: Preview): Promise<Decision> {
    const verdict = await this.policy.judge(proposal);
    if (verdict.action !== 'ask') return { allowed: verdict.action === 'allow', reason: verdict.reason };
    const decision = await this.caller.approve({ call, proposal, preview, verdict });
    // A card can wait for hours, and a deny rule written meanwhile still wins.
    const { action, reason } = await this.policy.judge(proposal);
    return action === 'deny' ? { allowed: false, reason } : decision;
  }

  async #run(call: Call, prepared: PreparedCall): Promise<ToolResult> {
    if (this.caller.signal.aborted) throw NEVER_RAN;
    this.caller.starting(call, prepared.preview);
    let innerCalls = 0;
    const run = () =>
      prepared.run({
        callId: call.id,
        signal: this.caller.signal,
        progress: (text) => this.caller.progress(call, text),
        call: async (name, input) => {
          const [result] = await this.dispatch([
            { id: `${call.id}.${++innerCalls}`, name, input, parent: call.id, origin: call.origin },
          ]);
          const content = result!.content.map((block) =>
            block.type === 'text' ? { ...block, text: this.caller.mask(block.text) } : block,
          );
          return { ...result!, content };
        },
      });
    return this.#untilStopped(run, INTERRUPTED, LAST_WORDS_MS);
  }

  /** Stop always works, even on a tool that ignores its signal. */
  async #untilStopped<T>(work: () => Promise<T>, stopped: ToolError, graceMs = 0): Promise<T> {
    const { signal } = this.caller;
    if (signal.aborted) throw stopped;
    let giveUp = () => {};
    try {
      return await new Promise<T>((resolve, reject) => {
        giveUp = () => void setTimeout(reject, graceMs);
        signal.addEventListener('abort', giveUp);
        work().then(resolve, reject);
      });
    } catch (error) {
      throw signal.aborted ? stopped : error;
    } finally {
      signal.removeEventListener('abort', giveUp);
    }
  }

  #unknownTool(name: string): ToolError {
    const absent = this.catalogue.absent.find(({ server }) => name.startsWith(`${cleanName(server)}__`));
    if (absent) {
      return new ToolError(
        `Server unavailable: ${absent.server} (${absent.state}). Tell the user, or use another tool.`,
        'never',
      );
    }
    return new ToolError(
      `No tool named ${JSON.stringify(name)} is available: the name is wrong, or its server is unavailable. Search for a tool that does the job.`,
      'never',
    );
  }
}

function afterFailedStep({ name }: Call): ToolError {
  return new ToolError(`Not executed: an earlier ${name} action in this turn failed.`, 'later');
}

function onlyReads({ entry, prepared }: Ready): boolean {
  return (
    !prepared.callsTools &&
    prepared.effects.every(({ kind }) => kind === 'read' || (kind === 'call-out' && entry.tool.readOnlyHint))
  );
}

function failure(error: unknown): [Outcome, ToolResult] {
  if (!(error instanceof ToolError))
    return failure(new ToolError(`The tool failed: ${describeError(error)}`, 'check-first'));
  if (error === NEVER_RAN || error === INTERRUPTED) return ['stopped', error.result];
  return [error instanceof Denial ? 'denied' : 'error', error.result];
}
