import { execFile } from 'node:child_process';
import { programEnvironment } from '../processes/environment';
import { ToolError } from '../tools/tool';

const PATIENCE_MS = 20_000;
const LARGEST_DUMP = 300_000_000;

export type Point = [x: number, y: number];

/** An X display, reached through `xdotool` and `xwd`. Neither is ever cut short, which could leave a key down. */
export class Display {
  constructor(
    readonly name: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** Carries out an xdotool command. */
  async send(...words: (string | number)[]): Promise<void> {
    await this.#run('xdotool', words.map(String));
  }

  /** The text goes in on a pipe, where it can be neither an option nor seen by other users. */
  async type(text: string): Promise<void> {
    await this.#run('xdotool', ['type', '--file', '-'], text);
  }

  /** Of all its monitors together. */
  async size(): Promise<Point> {
    const findRoot = ['search', '--maxdepth', '0', '--limit', '1', '--name', ''];
    const root = await this.#run('xdotool', [...findRoot, 'getwindowgeometry', '--shell']);
    return [field(root, 'WIDTH'), field(root, 'HEIGHT')];
  }

  async pointer(): Promise<Point> {
    const location = await this.#run('xdotool', ['getmouselocation', '--shell']);
    return [field(location, 'X'), field(location, 'Y')];
  }

  /** The whole screen, in the XWD format. */
  dump(): Promise<Buffer> {
    return this.#run('xwd', ['-root', '-silent']);
  }

  #run(program: string, args: string[], input = ''): Promise<Buffer> {
    const env = programEnvironment(this.env, { DISPLAY: this.name, LC_ALL: 'C.UTF-8' });
    const options = { env, cwd: '/', encoding: 'buffer', timeout: PATIENCE_MS, maxBuffer: LARGEST_DUMP } as const;
    return new Promise((resolve, reject) => {
      const child = execFile(program, args, options, (error, stdout, stderr) => {
        const said = String(stderr).trim();
        const unknownKey = /No such key name '(.*)'/.exec(said)?.[1];
        if (unknownKey) reject(new ToolError(`There is no key named ${unknownKey}.`));
        else if (!error) resolve(stdout);
        else if (/open display/i.test(said)) reject(this.#unreachable());
        else
          reject(
            new ToolError(
              `${program} failed: ${error.killed ? 'the display did not answer.' : said || error.message}`,
              'check-first',
            ),
          );
      });
      child.stdin!.on('error', () => {}).end(input);
    });
  }

  #unreachable(): ToolError {
    const advice = 'Ask the user to start it, and to check that XAUTHORITY lets this editor in.';
    return new ToolError(`The display ${this.name} cannot be opened. ${advice}`, 'never');
  }
}

const field = (output: Buffer, name: string) => Number(new RegExp(`^${name}=(\\d+)`, 'm').exec(String(output))![1]);
