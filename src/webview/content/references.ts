export interface FileReference {
  path: string;
  line?: number;
}

const REFERENCE = /^(?<path>(?:[a-z]:)?[^:#?*<>|"]+?)(?:(?::|#L)(?<line>\d{1,9})(?:[:-]L?\d+)?)?$/i;
const SOURCE_FILE = /\.([cm]?[jt]sx?|py|rs|go|java|rb|php|cs|cpp|[ch]|sh|css|html|md|json|ya?ml|toml|txt)$/;

/** Reads `src/a.ts`, `src/a.ts:12` or `src/a.ts#L12`. */
export function fileReference(text: string): FileReference | undefined {
  const { path, line } = REFERENCE.exec(text)?.groups ?? {};
  return path ? { path, line: line ? Number(line) : undefined } : undefined;
}

/** Inline code is a reference only if it can hardly be anything else: `console.log` is not one. */
export function fileInCode(code: string): FileReference | undefined {
  const reference = /^[\w@./\\:#-]{1,300}$/.test(code) ? fileReference(code) : undefined;
  if (!reference) return undefined;
  return SOURCE_FILE.test(reference.path) || /[\\/][^\\/]*\.[a-z]\w*$/.test(reference.path) ? reference : undefined;
}
