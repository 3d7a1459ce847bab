import { ConfigError } from '../config/error';
import { programName } from '../permissions/shell/patterns';
import { isInterpreter, isShell, isWrapper } from '../permissions/shell/programs';
import { ToolError } from '../tools/tool';
import { argumentsIn, lead, soleArgument, type Filling, type Parameters } from './template';

/** A program and its words. A list within the list is left out whole when the call lacks an argument in it. */
export type Command = (string | string[])[];

const CODE_FOLLOWS = /^(-[a-z]{0,3}[cepr]|-E|--(eval|print|command|expression))$/;
const JOINS_ITS_WORDS = /^(ssh|eval|watch|su|cmd|pwsh|powershell)$/;
const TAKES_CODE_FIRST = /^([gmn]?awk|sed)$/;

const isOption = (word: string) => word.startsWith('-');

/** Refuses a command in which an argument could be anything but the data of one word. */
export function checkCommand(command: Command, parameters: Parameters): void {
  const refuse = (why: string) => new ConfigError(`In "command", ${why}`, 'command');
  const [program] = command;
  if (typeof program !== 'string' || !program.trim() || argumentsIn(program).length > 0)
    throw refuse('the first word must name a program, and cannot come from an argument.');

  const words = command.flat();
  for (const [i, word] of words.entries()) {
    if (argumentsIn(word).length === 0) continue;
    if (isCode(word, words.slice(0, i))) {
      throw refuse(
        `${word} would be run as code. Give the argument to the script as a later word, in "env" or in "stdin".`,
      );
    }
    if (isOption(word) && !lead(word).includes('='))
      throw refuse(`${word} would let an argument spell an option. Write two words, or --option=\${arg:name}.`);
  }

  for (const [i, word] of command.entries()) {
    const before = command[i - 1];
    const mayBeItsValue = typeof before === 'string' && /^-[^=]+$/.test(before) && before !== '--';
    if (typeof word !== 'string' || isOption(word) || !mayBeItsValue) continue;
    if (argumentsIn(word).some((name) => parameters.isOptional(name))) {
      throw refuse(
        `${word} is optional, and ${before} would take the next word in its place. Put what goes with it in a list of its own: ["${before}", "${word}"].`,
      );
    }
  }
}

function isCode(word: string, earlier: string[]): boolean {
  const flag = isOption(word) ? word.split('=')[0]! : earlier.at(-1)!;
  return earlier.some((program, i) => {
    const between = earlier.slice(i + 1);
    const name = i === 0 || isWrapper(earlier[0]) ? programName(program) : '';
    if (JOINS_ITS_WORDS.test(name)) return !between.some((each) => /^-File$/i.test(each));
    if (TAKES_CODE_FIRST.test(name)) return between.every(isOption) || flag === '-e';
    if (isShell(program) && /^-[a-z]*c$/.test(flag)) return !between.slice(0, -1).includes(flag);
    return isInterpreter(program) && between.every(isOption) && CODE_FOLLOWS.test(flag);
  });
}

/** The words of one call. */
export async function fillCommand(command: Command, filling: Filling): Promise<string[]> {
  const words = command.filter((item) => filling.covers(item)).flat();
  return Promise.all(words.map((word) => fillWord(word, filling)));
}

async function fillWord(template: string, filling: Filling): Promise<string> {
  const word = await filling.text(template);
  const names = argumentsIn(template).join('", "');
  if (!names) return word;
  if (word.includes('\0')) throw new ToolError(`This call was not run: "${names}" cannot hold a NUL character.`);
  const sole = soleArgument(template);
  const isListed = sole !== undefined && filling.parameters.lists(sole, filling.values[sole]);
  // Not even after `--`: npm and cargo hand what follows it to another program, as options.
  if (isOption(word) && !isOption(template) && !isListed)
    throw new ToolError(`This call was not run: "${names}" cannot start with a dash, which would make it an option.`);
  return word;
}
