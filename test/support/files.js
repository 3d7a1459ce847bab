// The file tools on a test host.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { editorTool } from '../../src/tools/builtin/files/editor-tool.ts';
import { TextFiles } from '../../src/tools/builtin/files/text-files.ts';
import { UndoHistory } from '../../src/tools/builtin/files/undo.ts';
import { writeFiles } from './editor/profile.js';
import { call, resultsIn } from './fake-api/index.js';

const editor = (command, input) => call('str_replace_based_edit_tool', { command, ...input });
export const view = (path, view_range) => editor('view', { path, view_range });
export const create = (path, file_text) => editor('create', { path, file_text });
export const replace = (path, old_str, new_str) => editor('str_replace', { path, old_str, new_str });
export const insert = (path, insert_line, insert_text) => editor('insert', { path, insert_line, insert_text });

/** The documents of a window that has no editor: UTF-8, and nothing unsaved. */
export const savedDocuments = {
  unsavedText: () => undefined,
  decode: async (_path, bytes) => new TextDecoder().decode(bytes),
  encode: async (_path, text) => Buffer.from(text),
};

export const workspaceOf = (host) => ({
  home: host.env.HOME,
  folders: () => [host.workspace],
  mayReadUnasked: (...args) => host.policy.mayReadUnasked(...args),
});

/** Gives `host` the editor tool and `files`, and returns ways to work with both. */
export function withFiles(host, files = {}, documents = savedDocuments) {
  const textFiles = new TextFiles(documents);
  host.tools = [editorTool(workspaceOf(host), textFiles, { watch: async () => async () => [] })];
  const project = {
    host,
    path: (name) => join(host.workspace, name),
    read: (name) => readFileSync(project.path(name), 'utf8'),
    write: (contents) => writeFiles(host.workspace, contents),
    /** One turn that makes these calls together. Resolves with their results. */
    async run(...calls) {
      host.api.script(calls, 'Done.');
      await host.ask();
      return resultsIn(host.api.last);
    },
    undo(turn) {
      const history = new UndoHistory(host.chat.scope.folder);
      return turn ? history.undo(turn, textFiles) : history.undoLast(textFiles);
    },
  };
  project.write(files);
  return project;
}
