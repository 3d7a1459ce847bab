const INHERITED = [
  /^(PATH|HOME|USER|LOGNAME|SHELL|TERM|LANG|LC_\w+|TZ|TMPDIR|XDG_\w+|DISPLAY|XAUTHORITY|WAYLAND_DISPLAY)$/i,
  /^(APPDATA|LOCALAPPDATA|USERPROFILE|USERNAME|HOMEDRIVE|HOMEPATH|SYSTEMDRIVE|SYSTEMROOT|WINDIR|PATHEXT|COMSPEC|TEMP|TMP)$/i,
  /^(PROGRAM(DATA|FILES|FILES\(X86\)|W6432)|PROCESSOR_ARCHITECTURE)$/i,
  /^((HTTPS?|ALL|NO)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|REQUESTS_CA_BUNDLE)$/i,
];

/** What a server or a tool needs to run and reach the network, and what its entry gives it. No key or token leaks in. */
export function programEnvironment(
  host: NodeJS.ProcessEnv,
  own: Record<string, string> = {},
  platform = process.platform,
): NodeJS.ProcessEnv {
  const inherited = Object.entries(host).filter(([name]) => INHERITED.some((pattern) => pattern.test(name)));
  const all = [...inherited, ...Object.entries(own)];
  return Object.fromEntries(platform === 'win32' ? all.map(([name, value]) => [name.toUpperCase(), value]) : all);
}
