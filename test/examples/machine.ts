import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

/** The only real programs that a script can find. None of them can delete or restart anything. */
const HARMLESS = ['sh', 'bash', 'base64', 'mktemp', 'tr', 'awk'];

const STAND_INS = {
  // The fake agent removes its own folder.
  rm: '',
  systemctl: 'echo "$AWS_SSM_INSTANCE_ID systemctl $*" >> "$CHANGES"; exit "${SYSTEMCTL_EXIT:-0}"',
  df: 'echo Use%; if [ -s "$CHANGES" ]; then echo " 58%"; else echo " 96%"; fi',
  find: 'case "$*" in *-delete) echo "$AWS_SSM_INSTANCE_ID find $*" >> "$CHANGES";; *) echo 2048; echo 1024;; esac',
  openssl: 'case "$*" in *-enddate) echo "notAfter=Jan  9 00:00:00 2030 GMT";; *) [ -z "$EXPIRES" ];; esac',
};

/** A PATH for the fake SSM's instances, on which whatever would change a machine only writes that down. */
export function createMachine() {
  const folder = mkdtempSync(join(tmpdir(), 'example-machine-'));
  const env = { PATH: join(folder, 'bin'), CHANGES: join(folder, 'changes') };
  mkdirSync(env.PATH);
  for (const name of HARMLESS) {
    const real = process.env.PATH!.split(delimiter).map((directory) => join(directory, name));
    symlinkSync(real.find(existsSync)!, join(env.PATH, name));
  }
  for (const [name, code] of Object.entries(STAND_INS))
    writeFileSync(join(env.PATH, name), `#!/bin/sh\n${code}\n`, { mode: 0o700 });
  return {
    env,
    changes: () => readFileSync(env.CHANGES, 'utf8').split('\n').filter(Boolean),
    reset: () => writeFileSync(env.CHANGES, ''),
    remove: () => rmSync(folder, { recursive: true }),
  };
}
