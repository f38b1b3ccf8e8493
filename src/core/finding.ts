import type { Message } from '../text/message.ts';

/** One thing that `runbook doctor` checked. Where it is not ok, the message says what to mend. */
export interface Finding {
  ok: boolean;
  message: Message;
}
