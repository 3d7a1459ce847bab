import { BUILTIN, textResult, ToolError, type JsonObject, type PreparedCall, type Tool } from '../../tool';
import { describeFindings, visible, type Finding, type Languages, type Relation } from './languages';
import { linesOf } from './text-commands';
import type { TextFiles } from './text-files';
import { locate, type Workspace } from './workspace';

const NOTHING_FOUND =
  'The editor found nothing in the files that may be read. Its extension for this language may be missing or still starting: try search_files.';
const NO_PROBLEMS =
  'The editor reports no errors or warnings. Most languages check only open files, so this does not replace a build.';

export function languageTools(workspace: Workspace, files: TextFiles, languages: Languages): Tool[] {
  async function readLines(path: string): Promise<string[]> {
    const { text } = await files.read(path);
    if (text === undefined) throw new ToolError(`${path} does not exist.`);
    return linesOf(text);
  }

  /** A call about the file that `input` names, or else about the whole workspace. */
  function lookUp(input: JsonObject, otherwise: string, find: (path?: string) => Promise<Finding[]>): PreparedCall {
    const path = input.path === undefined ? undefined : locate(workspace, input.path as string);
    return {
      effects: (path ? [path] : workspace.folders()).map((each) => ({ kind: 'read', path: each })),
      async run() {
        if (path) await readLines(path);
        return textResult(describeFindings(workspace, visible(workspace, await find(path), path)) || otherwise);
      },
    };
  }

  async function findRelated(path: string, { line, symbol, relation = 'references' }: Place): Promise<Finding[]> {
    const column = columnOf(symbol, (await readLines(path))[line - 1] ?? '');
    if (column < 0) throw new ToolError(`${symbol} is not on line ${line} of ${path}. View the file for its line.`);
    const places = visible(workspace, await languages.related(relation, path, line, column), path);
    const texts = new Map<string, string[]>();
    for (const place of places) if (!texts.has(place.path)) texts.set(place.path, await readLines(place.path));
    return places.map((place) => ({ ...place, text: texts.get(place.path)![place.line - 1]?.trim() ?? '' }));
  }

  const filePath = { type: 'string', description: 'A source file.' };
  return [
    {
      name: 'get_diagnostics',
      description:
        "Lists the errors and warnings in the editor's Problems view (compiler, type checker, linter), for one file or the whole workspace.",
      inputSchema: { type: 'object', properties: { path: filePath }, additionalProperties: false },
      provider: BUILTIN,
      prepare: (input) => lookUp(input, NO_PROBLEMS, (path) => languages.problems(path)),
    },
    {
      name: 'find_symbols',
      description:
        "Finds code symbols (functions, classes, methods, variables) by name across the workspace, or gives a source file's outline.",
      inputSchema: {
        type: 'object',
        properties: { query: { type: 'string', description: 'A name, or part of one.' }, path: filePath },
        additionalProperties: false,
      },
      provider: BUILTIN,
      prepare(input) {
        const query = (input.query as string | undefined) ?? '';
        if (!query && input.path === undefined) throw new ToolError('Give a query, a path or both.');
        const isNamed = ({ text }: Finding) => text.toLowerCase().includes(query.toLowerCase());
        return lookUp(input, NOTHING_FOUND, async (path) =>
          path ? (await languages.outline(path)).filter(isNamed) : languages.symbols(query),
        );
      },
    },
    {
      name: 'find_references',
      description:
        'Finds the references to a code symbol (its usages and callers), or goes to its definition or implementations.',
      inputSchema: {
        type: 'object',
        properties: {
          path: filePath,
          line: { type: 'integer', minimum: 1, description: 'A line of that file on which the symbol appears.' },
          symbol: { type: 'string', minLength: 1, description: 'Its bare name.' },
          relation: { enum: ['references', 'definition', 'implementations'], default: 'references' },
        },
        required: ['path', 'line', 'symbol'],
        additionalProperties: false,
      },
      provider: BUILTIN,
      prepare: (input) => lookUp(input, NOTHING_FOUND, (path) => findRelated(path!, input as JsonObject & Place)),
    },
  ];
}

interface Place {
  line: number;
  symbol: string;
  relation?: Relation;
}

/** Where `symbol` first stands as a whole word, or -1. */
function columnOf(symbol: string, line: string): number {
  const isWordPart = (character = '') => /[\p{L}\p{N}_]/u.test(character);
  let column = line.indexOf(symbol);
  while (column >= 0 && (isWordPart(line[column - 1]) || isWordPart(line[column + symbol.length]))) {
    column = line.indexOf(symbol, column + 1);
  }
  return column;
}
