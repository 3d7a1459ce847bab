import { setTimeout as sleep } from 'node:timers/promises';
import { BUILTIN, ToolError, type Tool } from '../tools/tool';
import type { Workers } from '../tools/workers/workers';
import { ACTIONS, WHEEL, type Input } from './actions';
import type { Display } from './display';
import { Screen } from './screen';

/** How long programs get to draw what an action did, before a screenshot. */
const SETTLE_MS = 500;

/** The toolset gives null for an argument that it leaves out. */
const orNull = (type: string, rest: object) => ({ type: [type, 'null'], ...rest });
const integers = (length: number, description: string) =>
  orNull('array', { items: { type: 'integer' }, minItems: length, maxItems: length, description });

const SCHEMA = {
  type: 'object',
  properties: {
    action: { type: 'string', enum: Object.keys(ACTIONS) },
    coordinate: integers(2, '[x, y] in a screenshot. Clicks and scroll default to where the pointer is.'),
    start_coordinate: integers(2, 'Where left_click_drag starts.'),
    region: integers(4, '[x0, y0, x1, y1] for zoom.'),
    text: orNull('string', {
      maxLength: 10_000,
      description: 'What to type, a key such as ctrl+s or Return, or keys to hold during a click, drag or scroll.',
    }),
    repeat: orNull('integer', { minimum: 1, maximum: 100, description: 'For key.' }),
    duration: { type: 'number', minimum: 0, maximum: 300, description: 'Seconds, for wait and hold_key.' },
    scroll_direction: { type: 'string', enum: Object.keys(WHEEL) },
    scroll_amount: { type: 'integer', minimum: 1, maximum: 100, description: 'Clicks of the wheel.' },
  },
  required: ['action'],
  additionalProperties: false,
};

/** Anthropic's computer toolset as one tool, whose `action` is the member. A grant for it holds for this display only. */
export function computerTool(display: Display, workers: Workers): Tool {
  let settledAt = 0;
  return {
    name: 'computer',
    description: `Uses the mouse, keyboard and screen of the X display ${display.name}. Start with a screenshot, and end each group of actions with another.`,
    inputSchema: SCHEMA,
    provider: BUILTIN,
    alwaysLoad: true,
    inSteps: true,
    prepare({ action: name, ...given }) {
      const action = ACTIONS[name as string]!;
      const input: Input = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
      const missing = action.needs?.find((key) => input[key] === undefined);
      if (missing) throw new ToolError(`${String(name)} needs "${missing}".`);
      return {
        effects: name === 'wait' ? [] : [{ kind: 'call-out' }],
        async run({ signal }) {
          if (name === 'screenshot' || name === 'zoom') await sleep(Math.max(0, settledAt - Date.now()));
          const screen = new Screen(display, await display.size(), workers);
          signal.throwIfAborted();
          const seen = await action.run(input, { display, screen, signal });
          if (!seen) settledAt = Date.now() + SETTLE_MS;
          return { content: [seen ?? { type: 'text', text: 'Done.' }] };
        },
      };
    },
  };
}
