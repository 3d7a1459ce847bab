import { forEachChild, parse, type Command, type CommandExpansionPart, type Redirect, type SyntaxNode } from 'unbash';
import { clip } from '../../text/clip';
import type { Words } from './patterns';
import { isShell, isWrapper } from './programs';

/** What a script would do, as far as its text tells. */
export interface Analysis {
  /** Every simple command, in order, wherever it stands. */
  commands: Words[];
  /** What those may hand to another program to run. Only ask and deny rules look at these. */
  wrapped: Words[];
  /** The files that it redirects from and to. */
  redirections: { kind: 'read' | 'edit'; path: string }[];
  /** Its words with an unquoted `*`, `?` or `[`. */
  globs: Set<string>;
  /** Whether it is `a && b && c`, where each command runs only after all before it have succeeded. */
  isChain: boolean;
  /** Why the words of its commands are not the whole story. */
  doubts: string[];
}

const LONGEST_SCRIPT = 100_000;
const DEEPEST_WRAPPING = 3;
const WRAPPER_WORDS = 40;

/** Syntax that adds nothing to what the commands inside it do. Anything else is doubted, later additions included. */
const TRANSPARENT = new Set<SyntaxNode['type']>([
  'Script',
  'Statement',
  'CompoundList',
  'AndOr',
  'Pipeline',
  'Negation',
  'Time',
  'Subshell',
  'BraceGroup',
  'If',
  'Elif',
  'Redirected',
  'FileDescriptor',
  'HereString',
  'HereDoc',
  'HereDocDelimiter',
  'HereDocBody',
  'Literal',
  'SingleQuoted',
  'DoubleQuoted',
  'Glob',
]);

export function analyse(script: string, depth = 0): Analysis {
  const found: Analysis = { commands: [], wrapped: [], redirections: [], globs: new Set(), isChain: false, doubts: [] };
  if (script.length > LONGEST_SCRIPT) return { ...found, doubts: ['is too long to check'] };
  if (/[^\P{Cc}\t\n]/u.test(script)) found.doubts.push('has control characters');

  const visit = (node: SyntaxNode): void => {
    if (node.type === 'DoubleQuoted') {
      for (const part of node.parts) if (part.type !== 'CommandExpansion' || !isQuotedText(part)) visit(part);
      return;
    }
    if (node.type === 'Command') found.commands.push(wordsOf(node));
    if (node.type === 'Redirect') found.redirections.push(...fileOf(node));
    if (node.type === 'Word' && node.parts?.some(({ type }) => type === 'Glob')) found.globs.add(node.value);
    const doubt = doubtAbout(node);
    if (doubt) found.doubts.push(doubt);
    forEachChild(node, visit);
  };
  const tree = parse(script);
  visit(tree);
  const only = tree.commands.length === 1 ? tree.commands[0]!.command : undefined;
  found.isChain =
    only?.type === 'AndOr' &&
    only.operators.every((operator) => operator === '&&') &&
    only.commands.length === found.commands.length &&
    only.commands.every(({ type }) => type === 'Command');

  found.wrapped = found.commands.flatMap(handedOn);
  const texts = [...found.commands, ...found.wrapped].flatMap(({ words: [program, ...args] }) =>
    isShell(program) && depth < DEEPEST_WRAPPING ? [...args.slice(0, WRAPPER_WORDS), args.join(' ')] : [],
  );
  for (const text of new Set(texts)) {
    const inner = analyse(text, depth + 1);
    found.wrapped.push(...inner.commands, ...inner.wrapped);
    found.redirections.push(...inner.redirections);
    for (const glob of inner.globs) found.globs.add(glob);
  }
  return found;
}

function doubtAbout(node: SyntaxNode): string | undefined {
  switch (node.type) {
    case 'Script':
      return node.errors?.length ? `does not parse (${node.errors[0]!.message})` : undefined;
    case 'Command':
      return node.name?.parts?.some(({ type }) => type === 'Glob') ? 'names a program by a pattern' : undefined;
    case 'Word':
      return /^~[^/]/.test(node.text) ? `expands ${clip(node.text, 40)}` : undefined;
    case 'Assignment':
      return node.index ? 'assigns to an array' : undefined;
    case 'Redirect':
      return fileOf(node).length > 0 ? `redirects to or from ${clip(node.target?.text ?? 'a file', 40)}` : undefined;
    case 'SimpleExpansion':
    case 'ParameterExpansion':
    case 'ArithmeticExpansion':
    case 'BraceExpansion':
    case 'CommandExpansion':
    case 'ProcessSubstitution':
      return node.text === '$?' ? undefined : `substitutes ${clip(node.text, 40)}`;
    default:
      return TRANSPARENT.has(node.type) ? undefined : 'uses syntax that rules cannot judge';
  }
}

function wordsOf({ prefix, name, args }: Command): Words {
  const unquoted = (word: Command['args'][number]): string =>
    word.type === 'Word'
      ? word.value
      : `${word.name}${word.append ? '+' : ''}=${word.value.type === 'Word' ? word.value.value : word.text}`;
  return {
    variables: prefix.flatMap((item) => (item.type === 'Assignment' ? unquoted(item) : [])),
    words: name ? [name, ...args].map(unquoted) : [],
  };
}

function fileOf({ operator, target }: Redirect): Analysis['redirections'] {
  const path = target?.value ?? '';
  const isHarmless = path === '/dev/null' || (/^[<>]&$/.test(operator) && /^[012-]$/.test(path));
  return isHarmless ? [] : [{ kind: operator === '<' ? 'read' : 'edit', path }];
}

/** A wrapper's own options are not known, so the command may start at any of its words. */
function handedOn({ variables, words }: Words): Words[] {
  if (!isWrapper(words[0]) && !/^(npx|bunx|uvx)$/.test(words[0] ?? '') && !/^(exec|run|dlx)$/.test(words[1] ?? ''))
    return [];
  return words.slice(1, WRAPPER_WORDS).map((_, i) => ({ variables, words: words.slice(i + 1) }));
}

/** `"$(cat <<'EOF' … EOF)"`, the usual way to pass a commit message. */
function isQuotedText({ script }: CommandExpansionPart): boolean {
  const [statement, ...others] = script?.errors?.length ? [] : (script?.commands ?? []);
  if (statement?.command.type !== 'Command' || statement.background || others.length > 0) return false;
  const { name, prefix, suffix } = statement.command;
  const [input, ...more] = [...prefix, ...suffix];
  if (name?.text !== 'cat' || input?.type !== 'HereDoc' || more.length > 0) return false;
  const { delimiter, closing, body } = input;
  if (!delimiter?.quoted || !closing || body.text.includes(delimiter.value)) return false;
  // Bash 3.2, which macOS ships, ends the substitution at a stray bracket in the text and expands what follows.
  return !body.text.replace(/(?<!\\)\([^()\\$`"'\n]*\)/g, '').includes(')') || !/[$`"]/.test(body.text);
}
