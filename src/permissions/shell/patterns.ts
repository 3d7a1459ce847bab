import { parse } from 'shell-quote';
import { fitsWildcard, type Wildcard } from '../wildcard';

/** A simple command, unquoted. */
export interface Words {
  /** The `NAME=value` prefixes. */
  readonly variables: readonly string[];
  readonly words: readonly string[];
}

const ANY_WORDS = '*';
type Step = typeof ANY_WORDS | { word: Wildcard; isOption: boolean };

/** The inside of `bash(…)`. */
export interface CommandPattern {
  readonly variables: readonly Step[];
  readonly words: readonly Step[];
}

const VARIABLE = /^[A-Za-z_]\w*\+?=/;

export function commandPattern(source: string): CommandPattern {
  const entries = parse(source, (name) => `$${name}`).map((entry) => {
    if (typeof entry === 'string') return { text: entry, pieces: [entry] };
    if ('op' in entry && entry.op === 'glob') return { text: entry.pattern, pieces: entry.pattern.split('*') };
    throw new Error('A pattern is one command. Give each part of a chain a rule of its own.');
  });
  const steps = entries.map(({ text, pieces }): Step =>
    text === '*' && pieces.length > 1 ? ANY_WORDS : { word: pieces, isOption: text.startsWith('-') },
  );
  const program = entries.findIndex(({ text }) => !VARIABLE.test(text));
  const prefixes = program < 0 ? steps.length : program;
  return { variables: steps.slice(0, prefixes), words: steps.slice(prefixes) };
}

/** The pattern that matches these words and no others. */
export function spell(words: readonly string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(' ');
}

/** For allow rules: whole words, in order, and no variable that the pattern does not spell out. */
export function patternAllows(pattern: CommandPattern, { variables, words }: Words): boolean {
  return fits(pattern.variables, variables) && fits(pattern.words, words);
}

/** For ask and deny rules, which more variables, a path to the program and options in between do not escape. */
export function patternRestricts(pattern: CommandPattern, { variables, words }: Words): boolean {
  const isOption = (i: number) => words[i]!.startsWith('-');
  const skips = (i: number, awaited?: Step) =>
    i > 0 && (isOption(i) || isOption(i - 1) || (typeof awaited === 'object' && awaited.isOption));
  return (
    pattern.variables.every((step) => fits([ANY_WORDS, step, ANY_WORDS], variables)) &&
    [words, [programName(words[0] ?? ''), ...words.slice(1)]].some((each) => fits(pattern.words, each, skips))
  );
}

export function programName(word: string): string {
  return word.replace(/^.*[/\\]|\.(exe|cmd|bat)$/gis, '').toLowerCase();
}

function fits(
  steps: readonly Step[],
  words: readonly string[],
  skips: (index: number, awaited?: Step) => boolean = () => false,
): boolean {
  const onward = (at: number): number[] => (steps[at] === ANY_WORDS ? [at, ...onward(at + 1)] : [at]);
  let reached = onward(0);
  for (const [index, word] of words.entries()) {
    const next = reached.flatMap((at) => {
      const step = steps[at];
      if (step === ANY_WORDS) return onward(at);
      return [...(step && fitsWildcard(step.word, word) ? onward(at + 1) : []), ...(skips(index, step) ? [at] : [])];
    });
    reached = [...new Set(next)];
    if (reached.length === 0) return false;
  }
  return reached.includes(steps.length);
}
