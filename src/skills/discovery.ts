import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readText } from '../config/read-text';
import { count } from '../text/count';
import { describeError } from '../text/errors';
import { parseManifest, type Manifest } from './manifest';

const SKILL_FOLDERS = ['.agents/skills', '.claude/skills', '.github/skills'];
export const LONGEST_BODY = 100_000;

/** A folder that holds one folder for each skill. */
export interface Root {
  path: string;
  scope: 'user' | 'workspace';
}

export interface Skill extends Manifest {
  /** Its SKILL.md. */
  file: string;
  /** With links resolved. */
  folder: string;
  scope: Root['scope'];
}

export interface Skipped {
  file: string;
  reason: string;
}

/** Where skills are looked for. Of two with one name, the first found wins. */
export function skillRoots(workspaceFolders: readonly string[], home: string): Root[] {
  const under = (base: string, scope: Root['scope']) =>
    SKILL_FOLDERS.map((folder) => ({ path: join(base, folder), scope }));
  const projects = workspaceFolders.filter((folder) => folder !== home);
  return [...projects.flatMap((folder) => under(folder, 'workspace')), ...under(home, 'user')];
}

/** Finds skills. A file that has not changed is not read again, and gives the same object. */
export class Discovery {
  readonly #known = new Map<string, { version: string; found: Promise<Skill | Skipped> }>();

  async scan(roots: readonly Root[], trusted: boolean): Promise<{ skills: Skill[]; skipped: Skipped[] }> {
    const byName = new Map<string, Skill>();
    const skipped: Skipped[] = [];
    const skip = (file: string) => (error: unknown) => ({ file, reason: describeError(error) });
    for (const root of roots) {
      const inRoot = await this.#scanRoot(root, trusted).catch((error: unknown) => [skip(root.path)(error)]);
      for (const found of inRoot) {
        const rival = 'name' in found && byName.get(found.name);
        if ('reason' in found) skipped.push(found);
        else if (!rival) byName.set(found.name, found);
        // People link or copy one skill into the folder of each agent that they use.
        else if (rival.body !== found.body) skipped.push(skip(found.file)(`Its name is taken by ${rival.file}.`));
      }
    }
    return { skills: [...byName.values()], skipped };
  }

  async #scanRoot({ path, scope }: Root, trusted: boolean): Promise<(Skill | Skipped)[]> {
    const names = existsSync(path) ? readdirSync(path).filter((name) => !name.startsWith('.')) : [];
    if (scope === 'workspace' && !trusted && names.length > 0) throw new Error('This workspace is not trusted.');
    const found = names.toSorted().map(async (name) => {
      const folder = join(path, name);
      return this.#inFolder(folder, scope).catch((error: unknown) => ({ file: folder, reason: describeError(error) }));
    });
    return (await Promise.all(found)).filter((skill) => skill !== undefined);
  }

  async #inFolder(folder: string, scope: Root['scope']): Promise<Skill | Skipped | undefined> {
    if (!existsSync(folder)) throw new Error('It is a link to something that is not there.');
    if (!statSync(folder).isDirectory()) {
      if (basename(folder) === 'SKILL.md') throw new Error('Each skill needs a folder of its own.');
      return undefined;
    }
    const file = ['SKILL.md', 'skill.md'].map((name) => join(folder, name)).find((path) => existsSync(path));
    if (!file) throw new Error('It has no SKILL.md.');
    const { ctimeMs, size, ino } = statSync(file);
    const version = [ctimeMs, size, ino].join();
    if (this.#known.get(file)?.version !== version) this.#known.set(file, { version, found: readSkill(file, scope) });
    return this.#known.get(file)!.found;
  }
}

async function readSkill(file: string, scope: Root['scope']): Promise<Skill | Skipped> {
  try {
    const manifest = await parseManifest(readText(file) ?? '', basename(dirname(file)));
    if (manifest.body.length > LONGEST_BODY)
      throw new Error(`It is over ${count(LONGEST_BODY, 'character')} long. Move some of it into other files.`);
    return { ...manifest, file, folder: realpathSync(dirname(file)), scope };
  } catch (error) {
    return { file, reason: describeError(error) };
  }
}
