import { BUILTIN, textResult, ToolError, type ChatScope, type Effect, type PreparedCall, type Tool } from '../../tool';
import { describeProblems, type Languages } from './languages';
import { diffPreview } from './preview';
import { SeenFiles } from './seen';
import { carryOver, spliceBetween } from './splice';
import { lineAt, rewriteFor, TEXT_ARGUMENTS, type Rewrite } from './text-commands';
import { changedMeanwhile, isUnsaved, type TextFile, type TextFiles } from './text-files';
import { UndoHistory } from './undo';
import { view } from './view';
import { locate, shorten, type Workspace } from './workspace';

/** Anthropic's text editor tool. */
export function editorTool(workspace: Workspace, files: TextFiles, languages: Pick<Languages, 'watch'>): Tool {
  const seen = new SeenFiles();

  async function prepareEdit(
    path: string,
    rewrite: Rewrite,
    effects: Effect[],
    chat: ChatScope,
  ): Promise<PreparedCall> {
    try {
      const reviewed = await files.read(path);
      const after = rewrite(reviewed.text);
      if (after === reviewed.text) return withoutEdit(path, effects, async () => textResult('That changes nothing.'));
      await files.prepareWrite(reviewed, after);
      return {
        effects,
        preview: diffPreview(path, reviewed.text ?? '', after),
        run: () => edit(reviewed, after, chat),
      };
    } catch (error) {
      // Why it fails says something about the file, which Claude may hear only once the call is allowed.
      return withoutEdit(path, effects, () => Promise.reject(error as Error));
    }
  }

  /** Nobody is asked about an edit that will not happen, unless not asking would itself tell Claude something. */
  function withoutEdit(path: string, effects: Effect[], run: PreparedCall['run']): PreparedCall {
    return { effects: workspace.mayReadUnasked(path) ? [{ kind: 'read', path }] : effects, run };
  }

  async function edit(reviewed: TextFile, approved: string, chat: ChatScope) {
    const { path } = reviewed;
    const newProblems = await languages.watch(path);
    const file = await files.read(path);
    const before = file.text;
    const after = await catchUp(reviewed, approved, file);
    const write = await files.prepareWrite(file, after);
    await new UndoHistory(chat.folder).record(chat.turn, { path, before, after }, write);
    if (before === reviewed.text && !seen.hasChanged(chat, path, before)) seen.saw(chat, path, after);

    const name = shorten(workspace, path);
    const problems = describeProblems(workspace, await newProblems());
    const lines = [
      before === undefined
        ? `Created ${name}.`
        : `Edited ${name} at line ${lineAt(before, spliceBetween(before, after).start)}.`,
      isUnsaved(file)
        ? 'NOT saved: the user has unsaved changes in it. The shell sees the old text until they save.'
        : 'Saved.',
      before !== reviewed.text && 'The user changed other lines meanwhile, and those changes are kept.',
    ];
    return textResult(lines.filter(Boolean).join(' ') + (problems && `\nNewly reported by the editor:\n${problems}`));
  }

  return {
    name: 'str_replace_based_edit_tool',
    description: 'View a file, image or folder; create or edit a text file.',
    inputSchema: {
      type: 'object',
      properties: { command: { enum: ['view', 'create', 'str_replace', 'insert'] }, ...TEXT_ARGUMENTS },
      required: ['command', 'path'],
    },
    provider: BUILTIN,
    alwaysLoad: true,
    apiOptions: { type: 'text_editor_20250728' },
    prepare(input, chat) {
      const path = locate(workspace, input.path as string);
      const [reads, edits]: [Effect, Effect] = [
        { kind: 'read', path },
        { kind: 'edit', path },
      ];
      if (input.command === 'view') {
        const range = input.view_range as number[] | undefined;
        return {
          effects: [reads],
          run: () => view(workspace, files, path, range, (text) => seen.saw(chat, path, text)),
        };
      }
      const rewrite = rewriteFor(input);
      if (input.command !== 'create') return prepareEdit(path, rewrite, [reads, edits], chat);
      const overwrite: Rewrite = (text) => {
        if (seen.hasChanged(chat, path, text))
          throw new ToolError(`${path} has changed since you last saw it, so nothing was written. View it again.`);
        return rewrite(text);
      };
      return prepareEdit(path, overwrite, [edits], chat);
    },
  };
}

/** The approved text, with whatever else has changed in the file since it was reviewed. */
async function catchUp(reviewed: TextFile, approved: string, now: TextFile): Promise<string> {
  if (now.real !== reviewed.real) throw changedMeanwhile(now.path);
  if (now.text === reviewed.text) return approved;
  const merged = reviewed.text && now.text && (await carryOver(reviewed.text, approved, now.text));
  if (!merged) throw changedMeanwhile(now.path);
  return merged;
}
