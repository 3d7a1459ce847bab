import { EventEmitter } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import type { Tool, ToolSource } from '../tools/tool';
import { Discovery, type Root, type Skill, type Skipped } from './discovery';
import { listing } from './listing';
import { skillTool, useSkill } from './tools';

/** The skills that a window has, and their tools. */
export class SkillLibrary extends EventEmitter<{ change: [] }> implements ToolSource {
  skills: readonly Skill[] = [];
  skipped: readonly Skipped[] = [];
  /** What Claude is told of them. Nothing, until there has been one. */
  listing: string | undefined;
  readonly #discovery = new Discovery();
  readonly #useSkill = useSkill(() => this.#forModel);
  readonly #toolOf = new WeakMap<Skill, Tool>();
  #tools: readonly Tool[] = [];
  #scanning = Promise.resolve();

  constructor(private readonly places: { roots(): readonly Root[]; isTrusted(): boolean }) {
    super();
  }

  get #forModel(): Skill[] {
    return this.skills.filter(({ forModel }) => forModel);
  }

  tools(): readonly Tool[] {
    return this.#tools;
  }

  settled(): Promise<void> {
    return this.#scanning;
  }

  rescan(): Promise<void> {
    return (this.#scanning = this.#scanning.then(() => this.#scan()));
  }

  async #scan(): Promise<void> {
    const { skills, skipped } = await this.#discovery.scan(this.places.roots(), this.places.isTrusted());
    if (isDeepStrictEqual([skills, skipped], [this.skills, this.skipped])) return;
    this.skills = skills;
    this.skipped = skipped;
    if (this.#forModel.length > 0 || this.listing) this.listing = listing(this.#forModel);
    const tools = this.#forModel.map((skill) => {
      if (!this.#toolOf.has(skill)) this.#toolOf.set(skill, skillTool(skill));
      return this.#toolOf.get(skill)!;
    });
    this.#tools = tools.length > 0 ? [this.#useSkill, ...tools] : [];
    this.emit('change');
  }
}
