import { ToolError } from '../tools/tool';

const KEYSYMS =
  'Return Tab Escape Up Down Left Right Home End Page_Up Page_Down Delete BackSpace Insert Menu Print Pause Caps_Lock Num_Lock space ctrl alt shift super meta';
const ALIASES = {
  enter: 'Return',
  esc: 'Escape',
  del: 'Delete',
  control: 'ctrl',
  option: 'alt',
  cmd: 'super',
  win: 'super',
};

const plain = (name: string) => name.toLowerCase().replace(/^arrow|_/g, '');
const BY_PLAIN_NAME = new Map([
  ...KEYSYMS.split(' ').map((keysym) => [plain(keysym), keysym] as const),
  ...Object.entries(ALIASES),
]);

/** Claude's `ctrl+shift+escape`, whose names have no case, as xdotool takes it. */
export function combination(text: string): string {
  const keys = text.trim().split(/(?<=[^+])\+(?=.)/);
  // Without the last plus, xdotool would take a key called `exec` or `Help` for its next command.
  return keys.map((key) => `${keysym(key.trim(), keys.length > 1)}+`).join('');
}

function keysym(key: string, isCombined: boolean): string {
  if (/^[a-z\d]$/i.test(key)) return isCombined ? key.toLowerCase() : key;
  if (/^\P{C}$/u.test(key)) return `U${key.codePointAt(0)!.toString(16).padStart(4, '0')}`;
  if (/^f\d+$/i.test(key)) return key.toUpperCase();
  if (/^[a-z]\w+$/i.test(key)) return BY_PLAIN_NAME.get(plain(key)) ?? key;
  throw new ToolError(`${JSON.stringify(key)} is not a key. Give one key or one combination, such as ctrl+s.`);
}
