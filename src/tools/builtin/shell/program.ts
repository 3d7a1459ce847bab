import { win32 } from 'node:path';

/**
 * A shell, and the script that it runs each command in. The script reads two texts from stdin, each ended by NUL: the
 * declarations that restore the state, and the command. Output goes to stdout. On stderr it reports the state before
 * and after, each as the folder and then name and declaration in turn, ended by NUL, with one more NUL at the end.
 */
export interface ShellProgram {
  /** For Claude. */
  readonly name: string;
  /** Allow rules apply only to bash, which Patchbay can parse. */
  readonly syntax: 'bash' | 'other';
  readonly file: string;
  readonly args: readonly string[];
  unset(name: string): string;
}

function bash(name: string, file: string, pwd: string): ShellProgram {
  const script = String.raw`
IFS= read -r -d '' __patchbay_state; IFS= read -r -d '' __patchbay_command
exec 199>&2 2>&1 </dev/null
__patchbay_report() (
  builtin set +eux; IFS=$'\n'
  builtin printf '%s\0' "$(builtin ${pwd})"
  for __patchbay in $(builtin compgen -v); do
    builtin printf '%s\0' "$__patchbay"; builtin declare -p "$__patchbay"; builtin printf '\n\0'
  done
  for __patchbay in $(builtin compgen -A function); do
    builtin printf '%s()\0' "$__patchbay"; builtin declare -f "$__patchbay"; builtin printf '\n\0'
  done
  builtin printf '\0'
) >&199 2>/dev/null
__patchbay_end() {
  local __patchbay_status=$?
  [[ $(builtin trap -p EXIT) == *__patchbay_report* ]] || __patchbay_report
  return $__patchbay_status
}
printf '\0\0' >&199; __patchbay_report
eval "$__patchbay_state"
trap '{ __patchbay_report; } 2>/dev/null' EXIT`;
  return {
    name,
    syntax: 'bash',
    file,
    // With the command on the script's first line, errors give its own line numbers.
    // The last step reports for a command that has set an exit trap of its own.
    args: [
      '--noprofile',
      '--norc',
      '-c',
      'eval "$1"; shift; eval "$__patchbay_command"; { __patchbay_end; } 2>/dev/null',
      'bash',
      script,
    ],
    unset: (variable) => `unset ${variable}`,
  };
}

const POWERSHELL_SCRIPT = `
[Console]::InputEncoding = [Console]::OutputEncoding = New-Object Text.UTF8Encoding
$nul = [string][char]0
$state, $command = [Console]::In.ReadToEnd().Split($nul)
function Send-PatchbayReport {
  $fields = @($PWD.ProviderPath) + @(Get-ChildItem Env: | Where-Object Name -match '^\\w+$' | ForEach-Object {
    $_.Name
    '$env:{0} = ''{1}''' -f $_.Name, [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($_.Value)
  })
  [Console]::Error.Write(($fields -join [char]0) + [char]0 + [char]0)
}
[Console]::Error.Write($nul + $nul); Send-PatchbayReport
if ($state) { Invoke-Expression $state }
$global:LASTEXITCODE = 0; $Error.Clear()
try { & ([ScriptBlock]::Create($command)) *>&1 | Out-String -Stream -Width 200 }
catch { $_ | Out-String }
finally { Send-PatchbayReport }
if ($LASTEXITCODE) { exit $LASTEXITCODE } elseif ($Error.Count) { exit 1 }`;

function powerShell(file: string): ShellProgram {
  return {
    name: 'PowerShell',
    syntax: 'other',
    file,
    args: [
      '-NoProfile',
      '-NonInteractive',
      '-OutputFormat',
      'Text',
      '-EncodedCommand',
      Buffer.from(POWERSHELL_SCRIPT, 'utf16le').toString('base64'),
    ],
    unset: (variable) => `$env:${variable} = $null`,
  };
}

/** Always by its full path, so that no program in the workspace can stand in for it. */
export function findShell(
  platform: NodeJS.Platform,
  env: NodeJS.ProcessEnv,
  exists: (path: string) => boolean,
): ShellProgram {
  if (platform !== 'win32') {
    const folders = (env.PATH ?? '').split(':').filter((folder) => folder.startsWith('/'));
    return bash('bash', folders.map((folder) => `${folder}/bash`).find(exists) ?? '/bin/bash', 'pwd');
  }
  const variable = (name: string) => Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1];
  // A bash.exe on PATH is often WSL's, which sees other files. Git's lies beside the folder of git.exe.
  const besideGit = (variable('PATH') ?? '')
    .split(';')
    .filter((folder) => win32.isAbsolute(folder) && exists(win32.join(folder, 'git.exe')))
    .map((folder) => win32.dirname(folder));
  const installed = [variable('PROGRAMFILES'), variable('LOCALAPPDATA')?.concat('\\Programs')].flatMap((folder) =>
    folder ? win32.join(folder, 'Git') : [],
  );
  const gitBash = [...besideGit, ...installed].map((root) => win32.join(root, 'bin', 'bash.exe')).find(exists);
  if (gitBash) return bash('Git Bash', gitBash, 'pwd -W');
  return powerShell(
    win32.join(variable('SYSTEMROOT') ?? 'C:\\Windows', 'System32/WindowsPowerShell/v1.0/powershell.exe'),
  );
}
