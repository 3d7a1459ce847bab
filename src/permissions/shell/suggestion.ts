import { spell, type Words } from './patterns';
import * as programs from './programs';

const SUBCOMMAND = /^[a-z][\w:.-]*$/;
/** What follows these says what is really done. */
const GROUP = /^((npm|pnpm|yarn|bun) run|(gh|glab|docker|podman|aws) \S+|git (stash|remote|worktree))$/;
/** The verb comes last, after any number of groups. */
const DEEPLY_GROUPED = /^(az|gcloud)$/;
/** These run or reconfigure anything, or cannot be taken back. */
const OPEN_ENDED =
  /^(exec|x|dlx|run|eval|shell|api|config|alias|bisect|submodule|rebase|push|reset|clean|publish|delete|destroy|rm|checkout|restore|branch|workspace|clear|drop|remove|prune)$/;

/** The pattern to offer for a command, or undefined where even its exact words would allow too much. */
export function suggestPattern({ variables, words }: Words): string | undefined {
  const [program, ...args] = words;
  const exact = spell([...variables, ...words]);
  const startingWith = (length: number) => `${spell([...variables, ...words.slice(0, length)])} *`;
  if (program === undefined) return exact;
  if (program.includes('=') || programs.isWrapper(program)) return undefined;
  if (programs.isInterpreter(program) || programs.isShell(program)) {
    // Without a script to run, it takes its code from a pipe.
    const hasScript = args.some((arg) => !arg.startsWith('-')) && !args.some((arg) => /^(-[si]?$|\/dev\/)/.test(arg));
    return hasScript ? exact : undefined;
  }
  if (programs.writesFiles(program) || programs.isSweeping(program) || DEEPLY_GROUPED.test(program)) return exact;
  if (programs.takesNoSubcommand(program)) return startingWith(1);
  if (!SUBCOMMAND.test(args[0] ?? '')) return programs.needsSubcommand(program) ? exact : startingWith(1);

  const isScript = args[0] === 'run' && GROUP.test(`${program} run`) && !/^(docker|podman)$/.test(program);
  const prefix = args.slice(0, GROUP.test(`${program} ${args[0]}`) ? 2 : 1);
  const isNarrow = (word: string, i: number) =>
    SUBCOMMAND.test(word) &&
    (!OPEN_ENDED.test(word) || (i === 0 && isScript)) &&
    ![programs.isInterpreter, programs.isShell, programs.isWrapper].some((is) => is(word));
  const isComplete = prefix.length === 2 || !GROUP.test(`${program} ${args[0]}`);
  return isComplete && prefix.every(isNarrow) ? startingWith(1 + prefix.length) : exact;
}
