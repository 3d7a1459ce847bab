import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { readText } from '../../config/read-text';
import { skillRoots } from '../../skills/discovery';
import type { Mark } from '../../workbench/checks/finding';
import { folderSettings, isUserSettings, rangeOf } from '../places';
import { openFolders } from '../workspace';

const TYPING_PAUSE_MS = 300;

const isSkill = ({ path }: vscode.Uri) => /\/skills\/[^/]+\/(SKILL|skill)\.md$/.test(path);
const isSettings = (uri: vscode.Uri) =>
  isUserSettings(uri) ||
  uri.toString() === vscode.workspace.workspaceFile?.toString() ||
  openFolders().some((folder) => folderSettings(folder).file === uri.fsPath);
const isChecked = ({ uri, isClosed }: vscode.TextDocument) =>
  !isClosed && /^(file|vscode-userdata|vscode-local)$/.test(uri.scheme) && (isSkill(uri) || isSettings(uri));

/** Marks what the definition checks find in the skills and settings that are open, as they are typed. */
export class DefinitionDiagnostics {
  readonly #collection = vscode.languages.createDiagnosticCollection('patchbay-definitions');
  readonly #listeners = [
    vscode.workspace.onDidOpenTextDocument((document) => this.#touched(document)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => this.#touched(document)),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.#collection.delete(uri)),
  ];
  #timer?: NodeJS.Timeout;

  constructor() {
    for (const document of vscode.workspace.textDocuments) this.#touched(document);
  }

  dispose(): void {
    clearTimeout(this.#timer);
    vscode.Disposable.from(this.#collection, ...this.#listeners).dispose();
  }

  #touched(document: vscode.TextDocument): void {
    if (!isChecked(document)) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.#update(), TYPING_PAUSE_MS);
  }

  async #update(): Promise<void> {
    const { markCustomTools } = await import('../../workbench/checks/custom-tools');
    const { markSkills } = await import('../../workbench/checks/skills');
    const open = vscode.workspace.textDocuments
      .filter(isChecked)
      .map((document) => ({ document, path: document.uri.fsPath, text: document.getText() }));
    const skills = open.filter(({ document }) => isSkill(document.uri));
    const others = skills.length > 0 ? savedSkills().filter(({ path }) => !skills.some((s) => s.path === path)) : [];
    const skillMarks = await markSkills([...skills, ...others]);
    for (const file of open) {
      const { document, text } = file;
      const marks = skillMarks[skills.indexOf(file)] ?? (await markCustomTools(text));
      const diagnostics = marks.map((mark) => toDiagnostic(text, mark));
      if (!document.isClosed && document.getText() === text) this.#collection.set(document.uri, diagnostics);
    }
  }
}

/** The skills that an open one might be mistaken for. What cannot be read is the skills feature's to report. */
function savedSkills(): { path: string; text: string }[] {
  const orNone = <T>(read: () => T[]) => {
    try {
      return read();
    } catch {
      return [];
    }
  };
  return skillRoots(openFolders(), homedir())
    .flatMap((root) => orNone(() => readdirSync(root.path).map((name) => join(root.path, name, 'SKILL.md'))))
    .filter((path) => existsSync(path))
    .flatMap((path) => orNone(() => [{ path, text: readText(path) ?? '' }]));
}

function toDiagnostic(text: string, { span, check, message }: Mark): vscode.Diagnostic {
  const severity = check === 'invalid' ? vscode.DiagnosticSeverity.Error : vscode.DiagnosticSeverity.Warning;
  return Object.assign(new vscode.Diagnostic(rangeOf(text, span), message, severity), {
    source: 'Patchbay',
    code: check,
  });
}
