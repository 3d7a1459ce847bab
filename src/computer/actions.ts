import { setTimeout as sleep } from 'node:timers/promises';
import type { Content } from '../tools/tool';
import type { Display, Point } from './display';
import { combination } from './keys';
import type { Screen } from './screen';

/** The arguments of all the actions. Each reads only its own. */
export interface Input {
  coordinate?: Point;
  start_coordinate?: Point;
  region?: number[];
  text?: string;
  repeat?: number;
  duration?: number;
  scroll_direction?: keyof typeof WHEEL;
  scroll_amount?: number;
}

interface Desk {
  display: Display;
  screen: Screen;
  signal: AbortSignal;
}

interface Action {
  needs?: (keyof Input)[];
  /** Returns what Claude asked to see, if anything. */
  run(input: Input, desk: Desk): Promise<Content | void>;
}

const BUTTON = { left: 1, middle: 2, right: 3 };
export const WHEEL = { up: 4, down: 5, left: 6, right: 7 };
const BETWEEN_CLICKS_MS = 20;
/** Stop takes effect between two of these. */
const KEYSTROKES = /.{1,20}/gsu;

/** The members of Anthropic's computer toolset. */
export const ACTIONS: Record<string, Action> = {
  screenshot: { run: async (_, { screen }) => ({ type: 'image', data: await screen.picture() }) },
  zoom: {
    needs: ['region'],
    run: async ({ region }, { screen }) => ({ type: 'image', data: await screen.picture(region) }),
  },
  cursor_position: {
    async run(_, { screen }) {
      const [x, y] = await screen.pointer();
      return { type: 'text', text: `X=${x},Y=${y}` };
    },
  },
  mouse_move: { needs: ['coordinate'], run: ({ coordinate }, desk) => moveTo(coordinate, desk) },
  left_click: { run: (input, desk) => click(BUTTON.left, 1, input, desk) },
  right_click: { run: (input, desk) => click(BUTTON.right, 1, input, desk) },
  middle_click: { run: (input, desk) => click(BUTTON.middle, 1, input, desk) },
  double_click: { run: (input, desk) => click(BUTTON.left, 2, input, desk) },
  triple_click: { run: (input, desk) => click(BUTTON.left, 3, input, desk) },
  left_mouse_down: { run: (_, { display }) => display.send('mousedown', BUTTON.left) },
  left_mouse_up: { run: (_, { display }) => display.send('mouseup', BUTTON.left) },
  left_click_drag: { needs: ['start_coordinate', 'coordinate'], run: drag },
  scroll: {
    needs: ['scroll_direction', 'scroll_amount'],
    run: (input, desk) => click(WHEEL[input.scroll_direction!], input.scroll_amount!, input, desk),
  },
  type: {
    needs: ['text'],
    async run({ text }, { display, signal }) {
      for (const piece of text!.replace(/\r?\n/g, '\r').match(KEYSTROKES) ?? []) {
        signal.throwIfAborted();
        await display.type(piece);
      }
    },
  },
  key: {
    needs: ['text'],
    async run({ text, repeat = 1 }, { display, signal }) {
      for (let i = 0; i < repeat; i++) {
        signal.throwIfAborted();
        await display.send('key', combination(text!));
      }
    },
  },
  hold_key: {
    needs: ['text', 'duration'],
    run: (input, desk) => holding(combination(input.text!), desk, () => pause(input, desk)),
  },
  wait: { needs: ['duration'], run: pause },
};

function pause({ duration }: Input, { signal }: Desk): Promise<void> {
  return sleep(duration! * 1000, undefined, { signal });
}

async function moveTo(point: Point | undefined, { display, screen }: Desk): Promise<void> {
  if (point) await display.send('mousemove', ...screen.locate(point));
}

async function click(button: number, times: number, { coordinate, text }: Input, desk: Desk): Promise<void> {
  const keys = text && combination(text);
  await moveTo(coordinate, desk);
  await holding(keys, desk, () => desk.display.send('click', '--repeat', times, '--delay', BETWEEN_CLICKS_MS, button));
}

async function drag({ start_coordinate: start, coordinate: end, text }: Input, desk: Desk): Promise<void> {
  const [from, to] = [desk.screen.locate(start!), desk.screen.locate(end!)];
  // Many programs begin a drag only at the first move, and follow it from the second.
  const halfway = from.map((at, axis) => Math.round((at + to[axis]!) / 2));
  const moves = [halfway, to].flatMap((point) => ['sleep', 0.05, 'mousemove', ...point]);
  await holding(text && combination(text), desk, () =>
    desk.display.send('mousemove', ...from, 'mousedown', BUTTON.left, ...moves, 'mouseup', BUTTON.left),
  );
}

async function holding(keys: string | undefined, { display }: Desk, work: () => Promise<unknown>): Promise<void> {
  try {
    if (keys) await display.send('keydown', keys);
    await work();
  } finally {
    if (keys) await display.send('keyup', keys);
  }
}
