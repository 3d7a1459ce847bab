import { editorTool } from '../../tools/builtin/files/editor-tool';
import { languageTools } from '../../tools/builtin/files/language-tools';
import { searchFiles } from '../../tools/builtin/files/search-files';
import { TextFiles } from '../../tools/builtin/files/text-files';
import { registerCommands } from '../commands';
import type { Core, Feature } from '../feature';
import { windowWorkspace } from '../workspace';
import { Diffs } from './diffs';
import { documents } from './documents';
import { languages } from './languages';
import { findRipgrep } from './ripgrep';
import { undoEdits } from './undo';

export function files({ context, catalogue, chats, policy }: Core): Feature {
  const workspace = windowWorkspace(policy);
  const textFiles = new TextFiles(documents);
  const diffs = new Diffs(chats, textFiles);
  const tools = [
    editorTool(workspace, textFiles, languages),
    searchFiles(workspace, documents, findRipgrep),
    ...languageTools(workspace, textFiles, languages),
  ];
  catalogue.add({ tools: () => tools });
  context.subscriptions.push(
    diffs.provide(),
    registerCommands({
      showDiff: (callId: string) => diffs.show(callId),
      undoEdits: (turn?: string) => undoEdits(chats.current, workspace, textFiles, turn),
    }),
  );
  return {
    surroundings: () => ({ workspace: `Platform: ${process.platform}. ${describeFolders(workspace.folders())}` }),
  };
}

function describeFolders(folders: readonly string[]): string {
  if (folders.length === 0) return 'No folder is open, so use absolute paths.';
  if (folders.length === 1) return `Workspace folder: ${folders[0]}`;
  return `Workspace folders (relative paths start at the first):\n${folders.join('\n')}`;
}
