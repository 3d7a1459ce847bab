import { basename } from 'node:path';
import { programName } from './patterns';

const named =
  (pattern: RegExp) =>
  (word = '') =>
    pattern.test(programName(word));

/** Runs the command that its arguments spell. */
export const isWrapper = named(
  /^(sudo|doas|su|env|xargs|parallel|nohup|nice|ionice|time|timeout|watch|exec|command|builtin|setsid|stdbuf|chroot|flock|strace|script|ssh|find|fd|busybox|caffeinate|cross-env|corepack|dotenv|direnv|wsl|xvfb-run)$/,
);

/** Takes shell commands as text. */
export const isShell = named(/^((ba|z|da|k|c|tc|fi|a)?sh|eval|trap|su|ssh|watch)$/);

/** Runs whatever code it is given. */
export const isInterpreter = named(
  /^(node(js)?|tsx|ts-node|deno|python[\d.]*|pypy\d*|py|ruby|perl|php|lua(jit)?|rscript|julia|java|osascript|pwsh|powershell|cmd|[gmn]?awk|sed|sqlite3|psql|mysql|vim?|nvim|emacs|gdb|expect|tclsh|source|\.)$/,
);

/** Changes the files that it is given. */
export const writesFiles = named(
  /^(cp|mv|rm|rmdir|ln|tee|sed|touch|mkdir|chmod|chown|install|truncate|dd|rsync|patch|shred|unlink|tar|unzip|curl|wget)$/,
);

/** The arguments of a command that may name a file that it changes. */
export function writtenArguments([program = '', ...args]: readonly string[], globs: ReadonlySet<string>): string[] {
  const name = programName(program);
  const has = (pattern: RegExp) => args.some((arg) => pattern.test(arg));
  if (name === 'sed') return has(/^(-[a-z]*i|--i)/i) ? args : [];
  if (name === 'cp' && !has(/^-(?![rRpvfnaiu]+$)/) && !args.some((arg) => globs.has(arg))) {
    const [target = '', ...sources] = args.filter((arg) => !arg.startsWith('-')).toReversed();
    return [target, ...sources.map((source) => `${target}/${basename(source)}`)];
  }
  const writes =
    writesFiles(program) ||
    has(/^--(write|fix|output|in-place)(=|$)/) ||
    (name === 'git' && has(/^(rm|mv|checkout|restore)$/)) ||
    (name === 'sort' && has(/^-[a-z]*o/));
  return writes ? args : [];
}

/** Harmless with some arguments and ruinous with others, or changes what later commands mean. */
export const isSweeping = named(
  /^(kill|pkill|killall|scp|nc|open|xdg-open|start|cd|pushd|export|declare|typeset|local|readonly|set|unset|shopt|alias|hash|enable|read|mapfile|readarray|let|getopts|printf|test|\[)$/,
);

/** Its first argument is data, not a subcommand. */
export const takesNoSubcommand = named(
  /^(ls|cat|head|tail|wc|[ef]?grep|rg|echo|pwd|which|sort|uniq|cut|tr|diff|stat|file|du|df|tree|jq|date|sleep|basename|dirname|true|false|nl|seq|tsc|eslint|prettier|pytest|jest|mocha|ruff)$/,
);

/** Does so many things that a rule has to name one. */
export const needsSubcommand = named(
  /^(git|gh|glab|npm|npx|pnpm|pnpx|yarn|bun|bunx|uv|uvx|pip[\d.]*|pipx|poetry|pipenv|conda|bundle|cargo|go|dotnet|docker|podman|kubectl|helm|terraform|aws|az|gcloud|brew|apt|apt-get|systemctl|make|mise|nix)$/,
);
