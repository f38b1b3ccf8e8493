import type { Message } from '../text/message.ts';

/** docs/cli.md lists these, and scripts rely on them. */
export const EXIT = {
  ok: 0,
  failed: 1,
  usage: 2,
  noAnswer: 3,
  cancelled: 4,
  paused: 5,
  interrupted: 130,
} as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** Ends a command with a message, and with details on lines of their own. */
export class Failure extends Error {
  readonly exitCode: ExitCode;
  readonly reason: Message;
  readonly details: readonly string[];

  constructor(exitCode: ExitCode, reason: Message, details: readonly string[] = []) {
    super(reason.key);
    this.exitCode = exitCode;
    this.reason = reason;
    this.details = details;
  }
}
