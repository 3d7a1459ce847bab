import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  visit,
  type Node,
  type ParseError,
} from 'jsonc-parser';

const DEEPEST = 100;

export type Path = string[];

export interface Span {
  offset: number;
  length: number;
}

export const START: Span = { offset: 0, length: 1 };

export class JsonError extends Error {
  constructor(
    readonly reason: string,
    readonly span: Span,
    text: string,
  ) {
    const { line, column } = positionAt(text, span.offset);
    super(`Line ${line + 1}, column ${column + 1}: ${reason}`);
  }
}

/** Counted from 0. */
export function positionAt(text: string, offset: number): { line: number; column: number } {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return { line: lines.length - 1, column: lines.at(-1)!.length };
}

/** JSON with comments and trailing commas. A file with nothing in it counts as `{}`. */
export function parseJsonc(text: string): unknown {
  const root = treeOf(text);
  return root ? structuredClone(getNodeValue(root)) : {};
}

/** Finds where the key at a path is written, or else the nearest key above it. */
export function spansIn(text: string): (path: Path) => Span {
  const root = parseTree(text);
  return (path) => {
    const nodes = path.map((_, depth) => root && findNodeAtLocation(root, path.slice(0, depth + 1)));
    return nodes.findLast(Boolean)?.parent?.children?.[0] ?? START;
  };
}

/**
 * The text with a new property at `path`, or a new item in the list there. Everything else stays as it is, which
 * jsonc-parser's own `modify` does not promise: it reformats the neighbours and moves their comments.
 */
export function withAdded(text: string, path: Path, value: unknown, as: 'property' | 'item' = 'property'): string {
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const root = treeOf(text);
  if (!root) return withAdded(`${text.replace(/(?<=\S)\s*$/, eol)}{}${eol}`, path, value, as);
  const parentPath = as === 'item' ? path : path.slice(0, -1);
  const key = path.at(-1)!;
  const parent = findNodeAtLocation(root, parentPath);
  if (!parent) return withAdded(text, parentPath, as === 'item' ? [value] : { [key]: value });
  if (parent.type !== (as === 'item' ? 'array' : 'object')) {
    throw new JsonError(`This must be ${as === 'item' ? 'a list' : 'an object'}.`, parent, text);
  }
  if (as === 'property' && findNodeAtLocation(root, path)) throw new Error(`"${key}" is there already.`);

  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', parent.offset) + 1))![0];
  const member = `${as === 'item' ? '' : `${JSON.stringify(key)}: `}${JSON.stringify(value, null, step)}`;
  const lines = member.split('\n').map((line) => `${eol}${outer}${step}${line}`);
  const closing = end(parent) - 1;
  const at = text.slice(0, closing).trimEnd().length;
  const beforeClosing = text.slice(at, closing).includes('\n') ? '' : eol + outer;
  const added = splice(text, { offset: at, length: 0 }, lines.join('') + beforeClosing);
  const last = parent.children!.at(-1);
  return last && !commaAfter(text, last) ? splice(added, { offset: end(last), length: 0 }, ',') : added;
}

/** The text without the property at `path`. The comments around it stay. */
export function withRemoved(text: string, path: Path): string {
  const root = treeOf(text);
  const property = root && findNodeAtLocation(root, path)?.parent;
  if (!property) return text;
  const siblings = property.parent!.children!;
  const previous = siblings[siblings.indexOf(property) - 1];
  const comma = commaAfter(text, property) ?? (previous && commaAfter(text, previous));
  const isAloneOnItsLines = /^[ \t]*,?[ \t]*\r?\n/.test(text.slice(end(property)));
  const indent = isAloneOnItsLines ? (/\r?\n[ \t]*$/.exec(text.slice(0, property.offset))?.[0].length ?? 0) : 0;
  const cuts = [{ offset: property.offset - indent, length: property.length + indent }, ...(comma ? [comma] : [])];
  return cuts.toSorted((a, b) => b.offset - a.offset).reduce((rest, cut) => splice(rest, cut, ''), text);
}

function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  refuseDeepNesting(text);
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return root;
  const words = printParseErrorCode(first.error).replace(/(?<!^)[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  const hint = words.includes('escape') || words.includes('unicode') ? ' Write each backslash of a path twice.' : '';
  throw new JsonError(`${words}.${hint}`, first, text);
}

/** The parser recurses, and would run out of stack. */
function refuseDeepNesting(text: string): void {
  let depth = 0;
  const enter = (offset: number, length: number) => {
    if (++depth > DEEPEST)
      throw new JsonError(`This is nested more than ${DEEPEST} levels deep.`, { offset, length }, text);
  };
  const leave = () => depth--;
  visit(text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave });
}

function commaAfter(text: string, node: Node): Span | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(end(node));
  scanner.scan();
  const offset = scanner.getTokenOffset();
  return text[offset] === ',' ? { offset, length: 1 } : undefined;
}

const end = ({ offset, length }: Span) => offset + length;
const splice = (text: string, span: Span, content: string) =>
  text.slice(0, span.offset) + content + text.slice(end(span));
