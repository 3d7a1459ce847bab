import { count } from '../../../text/count';
import { MASK } from '../../../text/redactor';
import { ToolError, type JsonObject } from '../../tool';
import { applySplice, spliceBetween } from './splice';

const VIEW_CHARACTERS = 50_000;
const LISTED_MATCHES = 10;

/** The arguments that Anthropic's editor and memory tools share. */
export const TEXT_ARGUMENTS = {
  path: { type: 'string' },
  view_range: { type: 'array', items: { type: 'integer' }, description: '[first, last] line' },
  file_text: { type: 'string' },
  old_str: { type: 'string', description: 'Must occur once' },
  new_str: { type: 'string' },
  insert_line: { type: 'integer', description: 'After this line' },
  insert_text: { type: 'string' },
};

/** From a file's text, undefined if there is no such file, to its new text. */
export type Rewrite = (text: string | undefined) => string;

/** The schema has checked the argument's type, but cannot say which commands need it. */
export function required<T = string>(input: JsonObject, name: string): T {
  if (input[name] === undefined) throw new ToolError(`The ${String(input.command)} command needs ${name}.`);
  return input[name] as T;
}

/** What a `create`, `str_replace` or `insert` command does. */
export function rewriteFor(input: JsonObject): Rewrite {
  if (input.command === 'create') {
    const content = required(input, 'file_text');
    return (text) => {
      if (text && content.includes(MASK) && !text.includes(MASK))
        throw new ToolError(
          `${MASK} stands for a value that is hidden from you, and would replace it. Use str_replace.`,
        );
      return text ? keepingLineEndings(text, () => toLf(content)) : content;
    };
  }
  const change =
    input.command === 'insert'
      ? insertion(required<number>(input, 'insert_line'), toLf(required(input, 'insert_text')))
      : replacement(toLf(required(input, 'old_str')), toLf((input.new_str as string | undefined) ?? ''));
  return (text) => {
    if (text === undefined) throw new ToolError(`${String(input.path)} does not exist. To make it, use create.`);
    return keepingLineEndings(text, change);
  };
}

/** What a `view` command shows: numbered lines, as many as fit. */
export function numberLines(text: string, range: number[] = [1, -1]): string {
  const lines = linesOf(text);
  if (lines.length === 0) return 'The file is empty.';
  const [first = 1, last = -1] = range;
  if (range.length > 2 || first < 1 || first > lines.length || (last < first && last !== -1)) {
    throw new ToolError(
      `view_range must be [first, last], counting from 1. The file has ${count(lines.length, 'line')}.`,
    );
  }
  const shown: string[] = [];
  let size = 0;
  for (const line of lines.slice(first - 1, last === -1 ? undefined : last)) {
    const numbered = `${first + shown.length}\t${line}`;
    size += numbered.length + 1;
    if (size > VIEW_CHARACTERS && shown.length > 0) {
      shown.push(`[The file has ${count(lines.length, 'line')}. Go on with view_range [${first + shown.length}, -1].]`);
      break;
    }
    shown.push(numbered);
  }
  return shown.join('\n');
}

export function linesOf(text: string): string[] {
  return text ? text.replace(/\r?\n$/, '').split(/\r?\n/) : [];
}

/** The number of the line that holds `offset`, counting from 1. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

function replacement(old: string, replaced: string): (text: string) => string {
  if (!old) throw new ToolError('old_str is empty. To add text, use insert.');
  return (text) => {
    const starts: number[] = [];
    for (let at = text.indexOf(old); at >= 0 && starts.length < LISTED_MATCHES; at = text.indexOf(old, at + 1)) {
      starts.push(at);
    }
    const [start] = starts;
    if (start === undefined) {
      throw new ToolError('old_str is not in the file. View the file, and copy the text with its exact whitespace.');
    }
    if (starts.length > 1) {
      const lines = [...new Set(starts.map((at) => lineAt(text, at)))].join(', ');
      throw new ToolError(`old_str occurs more than once (lines: ${lines}). Include more of the text around it.`);
    }
    return applySplice(text, { start, end: start + old.length, text: replaced });
  };
}

function insertion(afterLine: number, inserted: string): (text: string) => string {
  return (text) => {
    const lines = linesOf(text);
    if (afterLine < 0 || afterLine > lines.length) {
      throw new ToolError(`insert_line must be from 0 to ${lines.length}, the number of lines in the file.`);
    }
    const ending = (text || inserted).endsWith('\n') ? '\n' : '';
    return lines.toSpliced(afterLine, 0, inserted.replace(/\n$/, '')).join('\n') + ending;
  };
}

function toLf(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

/** Lets `change` work on LF text. New lines end as the line that they replace or follow does, and no others change. */
function keepingLineEndings(original: string, change: (text: string) => string): string {
  const plain = toLf(original);
  const splice = spliceBetween(plain, change(plain));
  const [start, end] = [offsetWithCr(original, splice.start), offsetWithCr(original, splice.end)];
  const next = original.indexOf('\n', start === end ? start - 1 : start);
  const isCrlf = original[(next < 0 ? original.lastIndexOf('\n') : next) - 1] === '\r';
  return applySplice(original, { start, end, text: isCrlf ? splice.text.replaceAll('\n', '\r\n') : splice.text });
}

function offsetWithCr(original: string, lfOffset: number): number {
  let offset = 0;
  for (let passed = 0; passed < lfOffset; passed++) offset += original.startsWith('\r\n', offset) ? 2 : 1;
  return offset;
}
