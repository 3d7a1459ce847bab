import { digest } from '../../storage/digest';
import { clip } from '../../text/clip';
import { describeError } from '../../text/errors';
import type { Effect } from '../../tools/tool';
import { guardFile } from '../file-access';
import { allowed, alwaysAsks, granted, permission, restriction, type Circumstances, type Finding } from '../findings';
import { isInAny, realPath } from '../paths';
import { ruleGrant, type Rule } from '../rules';
import { analyse, type Analysis } from './analysis';
import { changesFolder, foldersVisited, MOST_FILES, namedFiles } from './named-files';
import { patternAllows, patternRestricts, spell, type Words } from './patterns';
import { suggestPattern } from './suggestion';

type Run = Extract<Effect, { kind: 'run' }>;
type Ruling = { guards: (Finding | undefined)[]; permits: Finding[] };

/** What is offered has to be short enough to read. */
const LONGEST_OFFER = 300;

/** What forbids a command or makes it ask, and whether anything allows it. `byName` is a rule for the whole tool. */
export function judgeCommand(run: Run, now: Circumstances, byName: Finding | undefined): Ruling {
  try {
    return examine(run, now, byName);
  } catch (error) {
    return { guards: [alwaysAsks(`It could not be checked: ${describeError(error)}`)], permits: [] };
  }
}

function examine(run: Run, now: Circumstances, byName: Finding | undefined): Ruling {
  // Another shell's commands are read as bash too, which is good enough to restrict them but not to allow them.
  const analysis = analyse(run.command);
  const visited = foldersVisited(analysis, run.cwd, now.home);
  const files = namedFiles(analysis, visited ?? [run.cwd], now.home);
  const guards = [
    ...[...analysis.commands, ...analysis.wrapped].map((words) =>
      restriction(now.rules, (rule) => rule.kind === 'bash' && patternRestricts(rule.pattern, words)),
    ),
    ...files.slice(0, MOST_FILES).map((file) => guardFile(file, now)),
  ];
  if (run.shell !== 'bash')
    return { guards, permits: [alwaysAsks('Rules cannot allow a command for a shell other than bash')] };

  const unclear = [
    ...analysis.doubts,
    ...(visited ? [] : ['changes to a folder that cannot be told']),
    ...(files.length > MOST_FILES ? ['names too many files to check'] : []),
  ];
  const mayHideRestricted = [...now.rules.deny, ...now.rules.ask].some(({ kind }) => kind !== 'tool');
  if (byName && !(unclear.length > 0 && mayHideRestricted)) return { guards, permits: [byName] };

  const workspace = now.folders.length > 0 ? now.folders : [now.home];
  const outside = visited?.find((folder) => !isInAny(workspace, realPath(folder)));
  const doubt = unclear[0] ?? (outside && `works outside the workspace, in ${outside}`);
  return { guards, permits: [...permitScript(run, analysis, doubt, now), ...permitCarried(run, now)] };
}

function permitScript({ command, cwd }: Run, analysis: Analysis, doubt: string | undefined, now: Circumstances) {
  const asWhole = (reason: string) => [
    permitExactly([command, cwd], `exactly “${clip(command, LONGEST_OFFER)}”`, reason, now),
  ];
  if (doubt) return asWhole(`It ${doubt}`);
  const parts = analysis.commands.map((words) => permitPart(words, now));
  const needsWhole = parts.some(({ action, remedy }) => action === 'ask' && !remedy);
  return needsWhole ? asWhole(parts.find(({ action }) => action === 'ask')!.reason) : parts;
}

function permitPart(part: Words, now: Circumstances): Finding {
  if (changesFolder(part)) return allowed('Stays inside the workspace');
  const allows = (rule: Rule) => rule.kind === 'bash' && patternAllows(rule.pattern, part);
  const permitted = permission(now, allows);
  if (permitted) return permitted;
  const pattern = suggestPattern(part);
  return {
    action: 'ask',
    reason: `No rule allows ${clip(spell([...part.variables, ...part.words]), 60)}`,
    remedy: pattern && pattern.length <= LONGEST_OFFER ? ruleGrant(`bash(${pattern})`, allows) : undefined,
  };
}

/** A changed PATH or a function named `git` changes what an allowed command does, as a variable prefix would. */
function permitCarried({ carried = {} }: Run, now: Circumstances): Finding[] {
  const findings = Object.entries(carried).map(([name, value]) =>
    permitExactly([name, value], `commands with the current ${name}`, `An earlier command changed ${name}`, now),
  );
  return findings.filter(({ action }) => action === 'ask');
}

function permitExactly(content: unknown, title: string, reason: string, { grants }: Circumstances): Finding {
  const subject = digest(content);
  const grant = grants.find((each) => each.kind === 'exact' && each.subject === subject);
  return grant ? granted(grant) : { action: 'ask', reason, remedy: { kind: 'exact', subject, title } };
}
