// The real policy over scratch folders, with nothing run.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { BUILTIN } from '../../src/tools/tool.ts';
import { makePolicy } from './policy.js';
import { scratchFolder } from './scratch.js';

/** `workspace` is `root/app`, so that it can have neighbours. Tests change the fields as they go. */
export class Judge {
  root = scratchFolder();
  workspace = join(this.root, 'app');
  env = { HOME: scratchFolder() };
  storage = scratchFolder();
  chat = { folder: scratchFolder() };
  catalogue = { all: [] };
  trusted = true;

  constructor(rules) {
    mkdirSync(this.workspace);
    this.rules = { allow: [], ask: [], deny: [], ...rules };
    this.policy = makePolicy(this);
  }

  /** A relative `path` is joined to the workspace as it stands, `..` and all. */
  file(kind, path) {
    return this.#judge('editor', { kind, path: path.startsWith('/') ? path : `${this.workspace}/${path}` });
  }

  command(command, more = {}) {
    return this.#judge('bash', { kind: 'run', command, cwd: this.workspace, shell: 'bash', ...more });
  }

  #judge(name, effect) {
    const tool = { name, provider: BUILTIN };
    return this.policy.judge({ tool, fingerprint: name, input: {}, effects: [effect], chat: this.chat });
  }
}

export const offer = ({ offers }, label) => offers.find((each) => each.label === label);
