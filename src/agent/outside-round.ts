import { randomUUID } from 'node:crypto';
import type { CallItem } from '../protocol/items';
import { Dispatcher, type ApprovalRequest, type Call, type Decision } from '../tools/dispatch';
import type { ToolResult } from '../tools/tool';
import { Round } from './round';

export type OutsideCall = Omit<Call, 'id'> & Required<Pick<Call, 'origin'>>;

export interface OutsideResult {
  /** Whole and unmasked, as the tool gave it. */
  result: ToolResult;
  /** Its outcome and time, and the result as Claude would get it. */
  item: CallItem;
}

/** One call from a tool's view or from the inspector. */
export class OutsideRound extends Round {
  #clicked: { id: string; fingerprint?: string } | undefined;

  async dispatch(call: OutsideCall): Promise<OutsideResult> {
    const { catalogue, policy } = this.services;
    const id = randomUUID();
    if (call.origin === 'inspector')
      this.#clicked = { id, fingerprint: catalogue.get(call.name, call.origin)?.fingerprint };
    const dispatcher = new Dispatcher(catalogue, policy, this);
    const [result] = await this.live.whileCalling(id, () => dispatcher.dispatch([{ ...call, id }]));
    return { result: result!, item: this.conversation.transcript.call(id)! };
  }

  /** A click on Run approves that call to the definition on show, and not the calls that it goes on to make. */
  override async approve(request: ApprovalRequest): Promise<Decision> {
    const { call, proposal } = request;
    const clicked = call.id === this.#clicked?.id && proposal.fingerprint === this.#clicked.fingerprint;
    return clicked ? { allowed: true, reason: 'You clicked Run' } : super.approve(request);
  }
}
