import type { ShellProgram } from './program';

/** What one command leaves for the next. */
export interface ShellState {
  readonly cwd: string;
  /** By name, the declarations of the variables and functions that differ from a fresh shell's. */
  readonly changed: Readonly<Record<string, string>>;
}

/** Kept by the shell itself. */
const VOLATILE =
  /^(__patchbay.*|BASH.*|EPOCH.*|S?RANDOM|SECONDS|LINENO|PIPESTATUS|FUNCNAME|DIRSTACK|HISTCMD|PWD|IFS|SHLVL|SHELLOPTS|_)$/;

/** The state in a shell's report, or undefined if the shell went without giving one. */
export function readReport(report: string, program: ShellProgram): ShellState | undefined {
  const [fresh, ...later] = report.split('\0\0').slice(1, -1).map(readSnapshot);
  const last = later.at(-1);
  if (!fresh || !last) return undefined;
  const set = [...last.declarations].filter(([name, text]) => fresh.declarations.get(name) !== text);
  const removed = [...fresh.declarations.keys()].filter((name) => !last.declarations.has(name));
  return {
    cwd: last.cwd,
    changed: Object.fromEntries([...set, ...removed.map((name) => [name, program.unset(name)] as const)]),
  };
}

function readSnapshot(snapshot: string) {
  const [cwd = '', ...fields] = snapshot.split('\0');
  const pairs = fields.flatMap((name, i) =>
    i % 2 === 0 && !VOLATILE.test(name) ? [[name, fields[i + 1] ?? ''] as const] : [],
  );
  return { cwd, declarations: new Map(pairs) };
}

/** The changes that can alter what a later command does. A plain variable acts only where it is spelled out. */
export function influences({ changed }: ShellState): Record<string, string> {
  const isPlain = (name: string, declaration: string) =>
    name === 'OLDPWD' ||
    (/^declare -[-aA] /.test(declaration) && !/PATH$|IGNORE$|^(HOME|PS4|POSIXLY_CORRECT)$/.test(name));
  return Object.fromEntries(Object.entries(changed).filter(([name, declaration]) => !isPlain(name, declaration)));
}
