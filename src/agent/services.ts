import type { Claude } from '../claude/client';
import type { Effort } from '../claude/models';
import type { SearchMode, ServerTool } from '../conversation/events';
import type { Policy } from '../permissions/policy';
import type { Redactor } from '../text/redactor';
import type { Catalogue } from '../tools/catalogue';
import type { Workers } from '../tools/workers/workers';

export interface AgentSettings {
  model: string;
  dialect: 'claude' | 'plain';
  toolSearch: SearchMode;
  serverTools: readonly ServerTool[];
  advisorModel: string;
  /** Undefined leaves it to the model. */
  effort?: Effort;
  /** Tokens of context. */
  compactAt: number;
  maxSteps: number;
  /** Dollars in one turn. */
  maxSpend: number;
}

/** What every chat in a window shares. */
export interface Services {
  readonly catalogue: Catalogue;
  readonly policy: Policy;
  readonly redactor: Redactor;
  readonly workers: Workers;
  /** Throws an `ApiFailure` when there is no key. */
  claude(): Promise<Claude>;
  settings(): AgentSettings;
  /** What Claude should know of its surroundings, by topic. It hears of each once, and again when it changes. */
  surroundings(): Promise<Record<string, string>>;
}
