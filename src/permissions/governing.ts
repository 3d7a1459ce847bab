import { globRestricts, realPath, within, type Places } from './paths';

/** What configures Patchbay or the editor, or is run without anyone asking for it. */
const GOVERNING = [
  '.{vscode,git,husky,githooks,devcontainer,claude,agents,cursor,codex,gemini,roo}',
  '**/.github/{skills,hooks,workflows}',
  '{.mcp.json,.claude.json,*.code-workspace,.devcontainer.json,.envrc,.gitconfig}',
  '.{bashrc,bash_profile,profile,zshrc,zshenv,zprofile}',
];

/** The same, by place, since each may be a link to somewhere with an ordinary name. */
const IN_EACH_FOLDER = [
  '.vscode',
  '.vscode/settings.json',
  '.vscode/mcp.json',
  '.vscode/tasks.json',
  '.git/hooks',
  '.mcp.json',
  '.agents/skills',
  '.claude/skills',
  '.github/skills',
];

/** `named` are files and folders that features name or watch. */
export function isGoverning(path: string, named: readonly string[], places: Places): boolean {
  // A workspace may itself lie under such a name, as a work tree in .claude/worktrees does.
  const ways = places.folders.flatMap((folder) => within(folder, path) ?? within(realPath(folder), path) ?? []);
  const names = ways.length > 0 ? ways : [path];
  const fixed = places.folders.flatMap((folder) => IN_EACH_FOLDER.map((name) => `${folder}/${name}`));
  return (
    names.some((name) => GOVERNING.some((glob) => globRestricts(glob, name, { ...places, folders: [] }))) ||
    [...fixed, ...named].some((file) => within(realPath(file).toLowerCase(), path.toLowerCase()) !== undefined)
  );
}
