import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { readText } from '../config/read-text';
import { describeError } from '../text/errors';
import { withoutTags } from '../text/tags';
import { textResult, ToolError, type Content, type ToolResult } from '../tools/tool';
import type { Skill } from './discovery';

const FILES_NAMED = 50;
const LARGEST_FILE_MB = 10;
const MEDIA = [
  { type: 'image', extension: /\.(png|jpe?g|gif|webp)$/i },
  { type: 'document', extension: /\.pdf$/i },
] as const;

/** A skill's body, with what Claude needs to reach the rest of it. */
export function instructions(skill: Skill): ToolResult {
  const { name, folder, body, compatibility } = skill;
  const files = filesIn(folder).filter((file) => file !== basename(skill.file));
  const lines = [
    `The skill ${name}. Follow it where it fits the user's request.`,
    compatibility && `It needs: ${compatibility}`,
    body.includes('$ARGUMENTS') && '$ARGUMENTS stands for what the user asked for.',
    `<skill>\n${withoutTags(body, 'skill').replaceAll('${CLAUDE_SKILL_DIR}', () => folder)}\n</skill>`,
    `Its relative paths start at ${folder}`,
    files.length > 0 && `Read its files with use_skill, and run its scripts with bash:\n${shortList(files)}`,
  ];
  return { ...textResult(lines.filter(Boolean).join('\n')), keepAs: `skill:${name}` };
}

/** The real path of one of a skill's files. Neither `..` nor a link leads out of its folder. */
export function locate({ name, folder }: Skill, file: string): string {
  const inside = (path: string) => {
    const way = relative(folder, path);
    if (way.split(sep)[0] === '..' || isAbsolute(way)) throw new ToolError(`${file} is outside the skill ${name}.`);
    return path;
  };
  const path = inside(resolve(folder, file));
  try {
    return inside(realpathSync(path));
  } catch (error) {
    if (error instanceof ToolError) throw error;
    throw new ToolError(`The skill ${name} has no file ${file}. It has:\n${shortList(filesIn(folder))}`);
  }
}

export function contentOf(path: string): Content {
  const entry = statSync(path);
  if (entry.isDirectory()) return { type: 'text', text: shortList(filesIn(path)) };
  if (!entry.isFile() || entry.size > LARGEST_FILE_MB * 2 ** 20)
    throw new ToolError(`${path} is not a file of at most ${LARGEST_FILE_MB} MB.`, 'never');
  const media = MEDIA.find(({ extension }) => extension.test(path));
  try {
    return media
      ? { type: media.type, data: readFileSync(path) }
      : { type: 'text', text: readText(path, LARGEST_FILE_MB) ?? '' };
  } catch (error) {
    throw new ToolError(describeError(error), 'never');
  }
}

/** Nearest first, and only until there are more than can be named. Links are not followed. */
function filesIn(folder: string): string[] {
  const files: string[] = [];
  const folders = [''];
  for (const parent of folders) {
    if (files.length > FILES_NAMED + 1) break;
    for (const entry of readdirSync(join(folder, parent), { withFileTypes: true })) {
      if (/^(\.|node_modules$|__pycache__$)/.test(entry.name)) continue;
      if (entry.isDirectory()) folders.push(`${parent}${entry.name}/`);
      else files.push(parent + entry.name);
    }
  }
  return files;
}

function shortList(files: string[]): string {
  const more = files.length > FILES_NAMED ? ['… and more. Give a folder as the file to list it.'] : [];
  return [...files.slice(0, FILES_NAMED), ...more].join('\n');
}
