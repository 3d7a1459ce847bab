import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Attachment } from '../../agent/chat';
import { count } from '../../text/count';

const LARGEST_MB = { text: 1, media: 20 };
const MOST_LISTED = 300;

const textAttachment = (label: string, text: string): Attachment => ({ label, content: [{ type: 'text', text }] });
const pathOf = (uri: vscode.Uri) => vscode.workspace.asRelativePath(uri);

/** A file with its unsaved changes, an image, a PDF, or the names in a folder. */
export async function readFile(uri: vscode.Uri): Promise<Attachment> {
  const label = pathOf(uri);
  const { type, size } = await vscode.workspace.fs.stat(uri).then(undefined, () => {
    throw new Error(`${label} cannot be read. Remove it to send the rest.`);
  });
  if (type & vscode.FileType.Directory) {
    const entries = await vscode.workspace.fs.readDirectory(uri);
    const names = entries.map(([name, kind]) => (kind & vscode.FileType.Directory ? `${name}/` : name));
    return textAttachment(label, `The folder ${label} holds:\n${list(names, 'name')}`);
  }
  const media = /\.pdf$/i.test(label) ? 'document' : /\.(png|jpe?g|gif|webp)$/i.test(label) && 'image';
  const largest = LARGEST_MB[media ? 'media' : 'text'];
  if (size > largest * 1e6) throw new Error(`${label} is over ${largest} MB. Remove it, and ask Claude to read it.`);
  if (media) return { label, content: [{ type: media, data: await vscode.workspace.fs.readFile(uri) }] };
  const document = await vscode.workspace.openTextDocument(uri).then(undefined, () => {
    throw new Error(`${label} is not text, an image or a PDF. Remove it to send the rest.`);
  });
  return textAttachment(label, document.getText() || '(empty file)');
}

export function selectionLabel({ document, selection }: vscode.TextEditor): string {
  return `${basename(document.uri.path)}:${lineSpan(selection)}`;
}

export function readSelection(editor: vscode.TextEditor): Attachment {
  const { document, selection } = editor;
  return textAttachment(selectionLabel(editor), excerpt(document, selection));
}

/** The problems that the editor shows, without those of files that Claude may not read unasked. */
export function readProblems(mayRead: (path: string) => boolean): Attachment {
  const lines = vscode.languages
    .getDiagnostics()
    .filter(([uri, problems]) => problems.length > 0 && mayRead(uri.fsPath))
    .flatMap(([uri, problems]) => problems.map((problem) => ({ uri, problem })))
    .filter(({ problem }) => problem.severity <= vscode.DiagnosticSeverity.Warning)
    .toSorted((a, b) => a.problem.severity - b.problem.severity)
    .map(({ uri, problem }) => describeProblem(uri, problem));
  return textAttachment(count(lines.length, 'problem'), list(lines, 'problem') || 'The editor shows no problems.');
}

/** One problem and, if it may be read, the code around it. */
export function readProblem(document: vscode.TextDocument, problem: vscode.Diagnostic, mayRead: boolean): Attachment {
  const { start, end } = problem.range;
  const around = document.validateRange(new vscode.Range(Math.max(0, start.line - 5), 0, end.line + 6, 0));
  const parts = [describeProblem(document.uri, problem), ...(mayRead ? [excerpt(document, around)] : [])];
  return textAttachment(`${basename(document.uri.path)}:${start.line + 1}`, parts.join('\n\n'));
}

function describeProblem(uri: vscode.Uri, { range, severity, message }: vscode.Diagnostic): string {
  return `${pathOf(uri)}:${range.start.line + 1} ${vscode.DiagnosticSeverity[severity]}: ${message}`;
}

function excerpt(document: vscode.TextDocument, range: vscode.Range): string {
  return `${pathOf(document.uri)}:${lineSpan(range)}\n${document.getText(range)}`;
}

function lineSpan({ start, end }: vscode.Range): string {
  // Selecting whole lines leaves the cursor at the start of the next.
  const last = end.character === 0 && end.line > start.line ? end.line : end.line + 1;
  return last === start.line + 1 ? String(last) : `${start.line + 1}-${last}`;
}

function list(lines: string[], noun: string): string {
  const rest = lines.length > MOST_LISTED ? [`and ${count(lines.length - MOST_LISTED, `more ${noun}`)}`] : [];
  return [...lines.slice(0, MOST_LISTED), ...rest].join('\n');
}
