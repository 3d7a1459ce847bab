import type { Preview } from './items';

/** Something that a chat waits for the user to answer. */
export type Question = Approval | Form | Link | Sampling;

export interface Approval {
  kind: 'approval';
  callId: string;
  /** Who made the call, if Claude did not. */
  origin?: 'app' | 'inspector';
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

/** A server asks for values that fit a JSON Schema. */
export interface Form {
  kind: 'form';
  server: string;
  message: string;
  schema: Record<string, unknown>;
}

/** A server asks the user to visit a page. Whoever asks opens it, once the user has seen the address and accepted. */
export interface Link {
  kind: 'link';
  server: string;
  message: string;
  url: string;
}

/** A server wants to put its own prompt to Claude, at the user's cost. */
export interface Sampling {
  kind: 'sampling';
  server: string;
  prompt: string;
  maxTokens: number;
}

/** `offer` is a position in an approval's offers; `values` fill a form. */
export type Answer =
  { accepted: true; offer?: number; values?: Record<string, unknown> } | { accepted: false; reason?: string };

export type OpenQuestion = Question & { id: string };
