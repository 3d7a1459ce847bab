import * as vscode from 'vscode';
import type { Finding, Languages, Relation } from '../../tools/builtin/files/languages';

/** Nothing says when a check has finished, and a clean file gives no event at all. */
const AFTER_EDIT_MS = 1_500;
const AFTER_OPENING_MS = 4_000;
/** Syntax, types and lint arrive one after another. */
const QUIET_MS = 400;

const PROVIDERS: Record<Relation, string> = {
  references: 'vscode.executeReferenceProvider',
  definition: 'vscode.executeDefinitionProvider',
  implementations: 'vscode.executeImplementationProvider',
};

export const languages: Languages = {
  async problems(path) {
    if (!path) return allProblems();
    const uri = vscode.Uri.file(path);
    if (await openBehind(uri)) await checked(uri, AFTER_OPENING_MS);
    return allProblems().filter((problem) => problem.path === uri.fsPath);
  },

  async watch(path) {
    // Without the line, since an edit moves old problems.
    const key = (problem: Finding) => `${problem.path}\0${problem.text}`;
    const known = allProblems().map(key);
    const isNew = (problem: Finding) => {
      const index = known.indexOf(key(problem));
      if (index >= 0) known.splice(index, 1);
      return index < 0;
    };
    return async () => {
      const uri = vscode.Uri.file(path);
      await openBehind(uri);
      const { languageId } = await vscode.workspace.openTextDocument(uri);
      if (languageId !== 'plaintext') await checked(uri, AFTER_EDIT_MS);
      return allProblems().filter(isNew);
    };
  },

  async outline(path) {
    const { uri } = await vscode.workspace.openTextDocument(path);
    const flatten = (symbols: vscode.DocumentSymbol[], container: string): Finding[] =>
      symbols.flatMap(({ name, kind, selectionRange, children }) => [
        finding(uri, selectionRange, `${vscode.SymbolKind[kind]} ${container}${name}`),
        ...flatten(children, `${container}${name}.`),
      ]);
    const symbols = await ask<vscode.DocumentSymbol>('vscode.executeDocumentSymbolProvider', uri);
    return flatten(symbols, '').toSorted((a, b) => a.line - b.line);
  },

  async symbols(query) {
    const symbols = await ask<vscode.SymbolInformation>('vscode.executeWorkspaceSymbolProvider', query);
    return symbols.map(({ name, kind, location }) =>
      finding(location.uri, location.range, `${vscode.SymbolKind[kind]} ${name}`),
    );
  },

  async related(relation, path, line, column) {
    const { uri } = await vscode.workspace.openTextDocument(path);
    const position = new vscode.Position(line - 1, column);
    const places = await ask<vscode.Location | vscode.LocationLink>(PROVIDERS[relation], uri, position);
    return places.map((place) =>
      'uri' in place
        ? finding(place.uri, place.range)
        : finding(place.targetUri, place.targetSelectionRange ?? place.targetRange),
    );
  },
};

async function ask<T>(command: string, ...args: unknown[]): Promise<T[]> {
  return (await vscode.commands.executeCommand<T[] | undefined>(command, ...args)) ?? [];
}

function finding(uri: vscode.Uri, range: vscode.Range, text = ''): Finding {
  return { path: uri.fsPath, line: range.start.line + 1, text };
}

/** Errors first. */
function allProblems(): Finding[] {
  const byFile = vscode.languages.getDiagnostics().filter(([uri]) => uri.scheme === 'file');
  return (['Error', 'Warning'] as const).flatMap((level) =>
    byFile.flatMap(([uri, diagnostics]) =>
      diagnostics
        .filter(({ severity }) => severity === vscode.DiagnosticSeverity[level])
        .map(({ range, message, source }) =>
          finding(uri, range, `${level}${source ? ` (${source})` : ''}: ${message}`),
        ),
    ),
  );
}

/** Most languages check only files that have a tab. This one opens behind the user's. False if there was one already. */
async function openBehind(uri: vscode.Uri): Promise<boolean> {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  const isOpen = tabs.some(({ input }) => input instanceof vscode.TabInputText && input.uri.fsPath === uri.fsPath);

  if (!isOpen)
    await vscode.commands.executeCommand('vscode.open', uri, { background: true, preserveFocus: true, preview: false });
  await vscode.workspace.openTextDocument(uri);
  return !isOpen;
}

/** Waits until a file's diagnostics have changed and come to rest, or for `patienceMs`. */
function checked(uri: vscode.Uri, patienceMs: number): Promise<void> {
  return new Promise((resolve) => {
    const deadline = Date.now() + patienceMs;
    let timer = setTimeout(finish, patienceMs);
    const listener = vscode.languages.onDidChangeDiagnostics(({ uris }) => {
      if (Date.now() > deadline || !uris.some(({ fsPath }) => fsPath === uri.fsPath)) return;
      clearTimeout(timer);
      timer = setTimeout(finish, QUIET_MS);
    });
    function finish() {
      listener.dispose();
      resolve();
    }
  });
}
