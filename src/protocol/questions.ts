import type { Preview } from './items';

/** Something that a running turn waits for the user to answer. */
export type Question = Approval;

export interface Approval {
  kind: 'approval';
  callId: string;
  server?: string;
  tool: string;
  /** Complete, and exactly what the tool will get. */
  input: Record<string, unknown>;
  preview?: Preview;
  reason: string;
  /** The definition that the user allowed earlier, and today's. */
  change?: { before: string; after: string };
  offers: { label: string; detail: string }[];
}

/** `offer` is a position in the question's offers. */
export type Answer = { accepted: true; offer?: number } | { accepted: false; reason?: string };

export type OpenQuestion = Question & { id: string };
