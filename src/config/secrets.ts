const SECRET_WORD =
  /^(\w*(token|secret|password|passwd|apikey)|key|pass|pwd|pat|auth|authorization|bearer|cookie|credentials?|dsn)$/;
const ABOUT_A_SECRET = /^(file|path|dir|url|uri|endpoint|id|name|type|mode|method|limit|port|host|enabled)$/;
const KEY_FORMAT = /^(sk-|[sr]k_(live|test)_|gh[opsu]_|github_pat_|glpat-|xox[abps]-|AIza|ntn_|eyJ)[\w.-]{12,}$/;
const PATH = /^(~|\.{1,2}|[A-Z]:)[/\\]|^\/(home|Users|etc|var|opt|tmp|run|path)\/|\.(json|pem|txt|ya?ml)$/;

/** Whether a variable, header, flag or query parameter with this name and value is likely to hold a secret. */
export function looksSecret(name: string, value: string): boolean {
  if (KEY_FORMAT.test(value) || URL.parse(value)?.password) return true;
  if (/^(true|false|none|\d{0,5})$/i.test(value) || PATH.test(value)) return false;
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);
  return words.some((word) => SECRET_WORD.test(word)) && !ABOUT_A_SECRET.test(words.at(-1)!);
}

const OWN_VARIABLES = /^ANTHROPIC_(API_KEY|AUTH_TOKEN)$/i;

/** Whether this text holds the key that Patchbay itself has from its environment. */
export function holdsOwnKey(text: string, env: NodeJS.ProcessEnv): boolean {
  return Object.entries(env).some(([name, value = '']) => {
    const key = value.trim();
    // A local gateway's key may be a word such as "x", which any text could contain.
    return OWN_VARIABLES.test(name) && key !== '' && (key.length < 8 ? text.trim() === key : text.includes(key));
  });
}
