import { clip } from '../../../text/clip';
import { shorten, type Workspace } from './workspace';

const LISTED_FINDINGS = 100;
const LISTED_PROBLEMS = 30;
const LONGEST_FINDING = 400;

/** Something on a line of a file. Lines count from 1. */
export interface Finding {
  path: string;
  line: number;
  text: string;
}

export type Relation = 'references' | 'definition' | 'implementations';

/** What the editor's language extensions know. */
export interface Languages {
  /** The errors and warnings in a file, or all that are known. */
  problems(path?: string): Promise<Finding[]>;
  /** Call it before changing a file, and its result afterwards for the errors and warnings that are new. */
  watch(path: string): Promise<() => Promise<Finding[]>>;
  outline(path: string): Promise<Finding[]>;
  symbols(query: string): Promise<Finding[]>;
  related(relation: Relation, path: string, line: number, column: number): Promise<Omit<Finding, 'text'>[]>;
}

/** A finding's text can quote its file. So besides the file that the call was allowed for, only free ones are shown. */
export function visible<T extends { path: string }>(workspace: Workspace, findings: T[], allowed?: string): T[] {
  const paths = [...new Set(findings.map(({ path }) => path))];
  const shown = new Set(paths.filter((path) => path === allowed || workspace.mayReadUnasked(path)));
  return findings.filter(({ path }) => shown.has(path));
}

export function describeFindings(workspace: Workspace, findings: Finding[], limit = LISTED_FINDINGS): string {
  const lines = findings
    .slice(0, limit)
    .map(({ path, line, text }) => `${shorten(workspace, path)}:${line}: ${clip(text, LONGEST_FINDING)}`);
  if (findings.length > limit) lines.push(`[And ${findings.length - limit} more.]`);
  return lines.join('\n');
}

export function describeProblems(workspace: Workspace, problems: Finding[]): string {
  return describeFindings(workspace, visible(workspace, problems), LISTED_PROBLEMS);
}
