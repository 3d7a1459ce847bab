import { parse } from 'shell-quote';
import { ConfigError } from '../../config/error';

const WINDOWS_PATH = /(^|[\s"'=])([A-Za-z]:|\.{1,2})\\/;
const CURRENT_FOLDER = /\$\(pwd\)|`pwd`|\$PWD\b|\$\{PWD\}/g;
const ASSIGNMENT = /^[A-Za-z_]\w*=/;

/** The words of a command line, by a shell's rules for quotes but without a shell. Variables stay variables. */
export function wordsOf(line: string): string[] {
  const escape = process.platform === 'win32' || WINDOWS_PATH.test(line) ? '^' : '\\';
  // A README's <your key> is one word, and no redirection.
  const joined = line
    .replace(CURRENT_FOLDER, '${workspaceFolder}')
    .replace(/\s[\\^]\s+/g, ' ')
    .replace(/<(?=\w)([\w .-]*\w)>/g, (_, name: string) => `‹${name.replaceAll(' ', '␣')}›`);
  return tokensOf(joined, escape).map((word) => {
    if (typeof word === 'string')
      return word.replace(/‹([^‹›]*)›/g, (_, name: string) => `<${name.replaceAll('␣', ' ')}>`);
    if ('pattern' in word) return word.pattern;
    throw new ConfigError(
      `The command has "${'op' in word ? word.op : '#'}" in it, which takes a shell. Put quotes around it, or start a shell yourself: sh -c "…".`,
      'command',
    );
  });
}

function tokensOf(line: string, escape: string) {
  try {
    return parse(line, (name) => (name ? `\${${name}}` : '$'), { escape });
  } catch {
    throw new ConfigError('The command has a ${…} that is empty or not closed.', 'command');
  }
}

/** `NAME=value program arguments…` as an entry. */
export function launchOf(words: string[]): { command: string; args: string[]; env: Record<string, string> } {
  const start = words.findIndex((word) => !ASSIGNMENT.test(word));
  if (start < 0) throw new ConfigError('The command names no program.', 'command');
  return { command: words[start]!, args: words.slice(start + 1), env: pairs(words.slice(0, start), '=') };
}

/** `NAME=value` or `Name: value` words as an object. */
export function pairs(words: string[], separator: string): Record<string, string> {
  return Object.fromEntries(
    words.map((word) => {
      const [name = '', ...value] = word.split(separator);
      return [name.trim(), value.join(separator).trim()];
    }),
  );
}
