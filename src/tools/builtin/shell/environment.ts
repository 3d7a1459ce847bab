const WITHHELD = [
  /^ANTHROPIC_(API_KEY|AUTH_TOKEN|CUSTOM_HEADERS)$/i,
  // The editor's own, which would make another Electron program misbehave.
  /^(ELECTRON_|VSCODE_)/i,
  // These change what a command's words mean.
  /^(BASH_ENV|BASH_FUNC_.*|BASHOPTS|SHELLOPTS|CDPATH|GLOBIGNORE)$/,
];

/** Nobody is there to press a key. */
const UNATTENDED = {
  TERM: 'dumb',
  NO_COLOR: '1',
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  GH_PAGER: 'cat',
  EDITOR: 'false',
  VISUAL: 'false',
  GIT_EDITOR: 'true',
  GIT_TERMINAL_PROMPT: '0',
};

/** The user's environment as their terminal has it, without the API key under any name. */
export function shellEnvironment(host: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const key = host.ANTHROPIC_API_KEY?.trim();
  const kept = Object.entries(host).filter(
    ([name, value]) => !WITHHELD.some((pattern) => pattern.test(name)) && !(key && value?.trim() === key),
  );
  return { ...Object.fromEntries(kept), ...UNATTENDED };
}
