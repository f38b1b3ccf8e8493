import { type Logger, pino } from 'pino';

export type Log = Logger;

/** JSON lines on stderr, which leaves stdout to what a command prints. */
export function createLog(level: string): Log {
  return pino({ level }, process.stderr);
}
