import * as z from 'zod/mini';
import { INTENTS } from './intents';
import type { CallItem } from './items';
import type { ChatUpdate } from './updates';

const server = z.object({ server: z.string() });

/** What the inspector's page can ask of the extension. It shows questions and images with the panel's own parts. */
export const INSPECTOR_INTENTS = {
  ready: z.object({}),
  /** With a query, the whole catalogue as search ranks it. Without, the tools of one server or of all. */
  list: z.object({ server: z.optional(z.string()), query: z.string(), limit: z.int().check(z.positive()) }),
  describe: z.object({ name: z.string() }),
  findings: server,
  traffic: server,
  message: z.object({ id: z.int() }),
  clearTraffic: server,
  restart: server,
  showLog: server,
  run: z.object({ name: z.string(), fingerprint: z.string(), input: z.record(z.string(), z.unknown()) }),
  stop: z.object({}),
  answer: INTENTS.answer,
  blob: INTENTS.blob,
  copy: INTENTS.copy,
};

interface Values {
  list: { rows: ToolRow[]; total: number };
  describe: ToolDetails | undefined;
  findings: ToolFinding[];
  traffic: TrafficLine[];
  /** As JSON. */
  message: string | undefined;
  blob: string | undefined;
}

export type InspectorIntentName = keyof typeof INSPECTOR_INTENTS;
export type InspectorIntent<Name extends InspectorIntentName> = z.infer<(typeof INSPECTOR_INTENTS)[Name]>;
export type InspectorValue<Name extends InspectorIntentName> = Name extends keyof Values ? Values[Name] : unknown;
export type InspectorHandlers = {
  [Name in InspectorIntentName]: (
    intent: InspectorIntent<Name>,
  ) => InspectorValue<Name> | PromiseLike<InspectorValue<Name>>;
};

/** `catalogue` and `traffic` tell the page that what it has fetched may be stale. */
export type InspectorUpdate =
  | Extract<ChatUpdate, { type: 'activity' }>
  | { type: 'catalogue'; servers: ServerRow[] }
  | { type: 'traffic' }
  | ({ type: 'select' } & Selection)
  | { type: 'run'; run: Run };

export interface Selection {
  server?: string;
  /** A name in the catalogue. */
  name?: string;
}

export interface ServerRow {
  name: string;
  state: string;
  reason?: string;
}

export interface ToolRow {
  /** Its name in the catalogue. */
  name: string;
  server?: string;
  tool: string;
  /** How well it matches the query. */
  score?: number;
}

export interface ToolDetails extends ToolRow {
  description: string;
  /** As Claude gets it. */
  schema: Record<string, unknown>;
  tokens: number;
  fingerprint: string;
}

export interface ToolFinding {
  /** Undefined for a tool that could not be taken into the catalogue. */
  name?: string;
  tool: string;
  message: string;
}

export interface TrafficLine {
  id: number;
  time: number;
  direction: 'sent' | 'received';
  /** The method, which for a response is that of its request. */
  method: string;
  kind: 'request' | 'notification' | 'result' | 'error';
  /** For a response, since its request. */
  milliseconds?: number;
}

/** The latest call made by hand. */
export interface Run extends Pick<CallItem, 'state' | 'milliseconds' | 'result'> {
  name: string;
  progress?: string;
  /** About what the result adds to the context. */
  tokens?: number;
  /** The tools whose definitions Claude would get with it. */
  loads?: readonly string[];
}
