import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Tool, ToolSource } from '../tools/tool';
import type { Workers } from '../tools/workers/workers';
import { Display } from './display';
import { computerTool } from './tool';

const DISPLAY_NAME = /^(?<host>[\w.-]*):(?<number>\d+)(\.\d+)?$/;
const PACKAGES = { xdotool: 'xdotool', xwd: 'x11-apps' };

export interface Machine {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  /** The display that shows the editor, if it is one of this machine's. */
  editorDisplay?: string;
}

/** The computer tool, while the user names a display and this machine can drive it. */
export class ComputerUse implements ToolSource {
  /** Why there is no tool although a display is named. */
  obstacle: string | undefined;
  #tools: readonly Tool[] = [];
  #driven = '';

  constructor(
    private readonly machine: Machine,
    private readonly workers: Workers,
  ) {}

  tools(): readonly Tool[] {
    return this.#tools;
  }

  /** An empty name turns it off. */
  use(display: string): void {
    this.obstacle = display ? obstacleTo(display, this.machine) : undefined;
    const driven = this.obstacle ? '' : display;
    if (driven === this.#driven) return;
    this.#driven = driven;
    this.#tools = driven ? [computerTool(new Display(driven, this.machine.env), this.workers)] : [];
  }
}

function obstacleTo(display: string, { platform, env, editorDisplay = '' }: Machine): string | undefined {
  if (platform !== 'linux')
    return 'It works only on Linux, with an X display. Open the folder in a dev container, in WSL or over SSH to use it.';
  if (!DISPLAY_NAME.test(display)) return `${JSON.stringify(display)} is not the name of an X display, such as :99.`;
  if (identity(display) === identity(editorDisplay))
    return `${display} shows this editor, where Claude could approve its own calls. Name another display, such as that of an Xvfb.`;
  const folders = (env.PATH ?? '').split(delimiter);
  const missing = Object.entries(PACKAGES).filter(
    ([name]) => !folders.some((folder) => existsSync(join(folder, name))),
  );
  if (missing.length === 0) return undefined;
  const [programs, packages] = [missing.map(([name]) => name), missing.map(([, name]) => name)];
  return `It needs ${programs.join(' and ')} on PATH. On Debian or Ubuntu: sudo apt install ${packages.join(' ')}`;
}

function identity(display: string): string | undefined {
  const { host, number } = DISPLAY_NAME.exec(display)?.groups ?? {};
  return number && `${host!.replace(/^(unix|localhost|127\.0\.0\.1)$/, '')}:${Number(number)}`;
}
