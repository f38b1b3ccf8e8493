import type { Script } from './request.ts';

export type Platform = 'unix' | 'windows';

export interface Wrapped {
  document: 'AWS-RunShellScript' | 'AWS-RunPowerShellScript';
  lines: string[];
}

interface Launch {
  files: [name: string, content: string][];
  /** Takes the first file as its last argument. */
  program: string;
}

/** The wrapper's own failure, and its stand-in for an exit code that the agent must not see. */
const WRAPPER_EXIT = 125;
const REAL_EXIT = 'runbook-bot: exit code ';
const REAL_EXIT_LINE = new RegExp(`${REAL_EXIT}(\\d+)\\s*$`);
const AGENT_REMARK = /failed to run commands: exit status \w+\s*$/;
/** Without it, Windows PowerShell reads a file in the machine's legacy code page. */
const BOM = '\uFEFF';
/** By itself PowerShell exits with 0 after a failed cmdlet or program. */
const POWERSHELL_LAUNCHER = `$ErrorActionPreference = 'Stop'; & "$PSScriptRoot/script.ps1"; exit $LASTEXITCODE`;

/** The script and its values travel in base64, so neither a shell nor SSM's own `{{ }}` can act on them. */
export function wrap(script: Script, platform: Platform): Wrapped {
  const launch = launchOf(script, platform);
  return platform === 'windows'
    ? { document: 'AWS-RunPowerShellScript', lines: powerShellLines(launch, script.env) }
    : { document: 'AWS-RunShellScript', lines: shellLines(launch, script.env) };
}

/** The script's own exit code and stderr, without what the wrapper and the agent added. */
export function unwrap(reportedCode: number, reportedStderr: string): { exitCode: number; stderr: string } {
  const stderr = reportedStderr.replace(AGENT_REMARK, '');
  const real = reportedCode === WRAPPER_EXIT ? REAL_EXIT_LINE.exec(stderr) : null;
  return real
    ? { exitCode: Number(real[1]), stderr: stderr.slice(0, real.index) }
    : { exitCode: reportedCode, stderr };
}

function launchOf({ language, code }: Script, platform: Platform): Launch {
  const isWindows = platform === 'windows';
  if (language === 'python')
    return { files: [['script.py', code]], program: isWindows ? 'python' : 'python3' };
  if (language === 'ruby') return { files: [['script.rb', code]], program: 'ruby' };
  if (language === 'bash') return { files: [['script.sh', code]], program: 'bash' };
  if (language === 'shell' && !isWindows) return { files: [['script.sh', code]], program: 'sh' };
  return {
    files: [
      ['launch.ps1', POWERSHELL_LAUNCHER],
      ['script.ps1', BOM + code],
    ],
    program: `${isWindows ? 'powershell -ExecutionPolicy Bypass' : 'pwsh'} -NoProfile -NonInteractive -File`,
  };
}

function shellLines({ files, program }: Launch, env: Script['env']): string[] {
  const decode = (text: string): string => `printf %s '${base64(text)}' | base64 -d`;
  return [
    '#!/bin/sh',
    // The folder is held in $1, which no name in `env` can overwrite.
    'set -- "$(mktemp -d)"',
    `[ -d "$1" ] || exit ${WRAPPER_EXIT}`,
    `trap 'rm -rf "$1"' EXIT`,
    ...files.map(([name, content]) => `${decode(content)} > "$1/${name}" || exit ${WRAPPER_EXIT}`),
    '(',
    // `$( )` drops trailing line breaks, so a last character guards them.
    ...env.map(([name, value]) => `${name}=$(${decode(`${value}x`)}); export ${name}="\${${name}%x}"`),
    `exec ${program} "$1/${files[0]?.[0]}" < /dev/null`,
    ')',
    'code=$?',
    // On 194 the agent reboots and runs the script again; it reports 137 as its own timeout.
    `case $code in 137|194) echo "${REAL_EXIT}$code" >&2; exit ${WRAPPER_EXIT};; esac`,
    'exit $code',
  ];
}

function powerShellLines({ files, program }: Launch, env: Script['env']): string[] {
  const decode = (text: string): string => `[Convert]::FromBase64String('${base64(text)}')`;
  return [
    "$ErrorActionPreference = 'Stop'",
    '$folder = Join-Path ([IO.Path]::GetTempPath()) ([Guid]::NewGuid().ToString())',
    'try {',
    '$null = [IO.Directory]::CreateDirectory($folder)',
    ...files.map(
      ([name, content]) => `[IO.File]::WriteAllBytes((Join-Path $folder '${name}'), ${decode(content)})`,
    ),
    ...env.map(([name, value]) => `$env:${name} = [Text.Encoding]::UTF8.GetString(${decode(value)})`),
    // Under 'Stop', Windows PowerShell may take a program's first line on stderr for a failure.
    "$ErrorActionPreference = 'Continue'",
    `& ${program} (Join-Path $folder '${files[0]?.[0]}')`,
    '$code = $LASTEXITCODE',
    '} catch {',
    '[Console]::Error.WriteLine($_.Exception.Message)',
    `$code = ${WRAPPER_EXIT}`,
    '}',
    'Remove-Item -LiteralPath $folder -Recurse -Force -ErrorAction SilentlyContinue',
    // On 3010 the agent reboots and runs the script again.
    `if ($code -eq 3010) { [Console]::Error.WriteLine("${REAL_EXIT}$code"); exit ${WRAPPER_EXIT} }`,
    'exit $code',
  ];
}

function base64(text: string): string {
  return Buffer.from(text).toString('base64');
}
