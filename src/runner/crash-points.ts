import type { RunHeader } from '../engine/header.ts';

/** The moments between two durable writes, or a write and a request, at which a crash is hardest to bear. */
export type CrashPoint =
  | 'run_inserted'
  | 'lock_taken'
  | 'entry_expected'
  | 'before_request'
  | 'receipt_kept'
  | 'before_outcome'
  | 'before_followers'
  | 'before_parking';

/** It may end or freeze the process, or hold that run where it is until its promise resolves. */
export type CrashHandler = (point: CrashPoint, run: RunHeader) => Promise<void> | undefined;

let handler: CrashHandler | undefined;

/** For a program that embeds the bot to test it. No setting calls this. */
export function onCrashPoint(installed: CrashHandler | undefined): void {
  handler = installed;
}

export const crashPoint: CrashHandler = (point, run) => handler?.(point, run);
